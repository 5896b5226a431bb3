# Each release gets its own copy of this formula, from scripts/describe_release.py.
class Consult < Formula
  desc "Second opinion from a panel of models, as a CLI and an MCP server"
  homepage "https://github.com/@REPOSITORY@"
  url "https://github.com/@REPOSITORY@/releases/download/v@VERSION@/consult-@VERSION@.tar.gz"
  sha256 "@SHA256@"
  license "MIT"

  depends_on "cmake" => :build
  depends_on "pkgconf" => :build
  depends_on "ca-certificates"
  depends_on "curl"
  depends_on "expat"
  depends_on "jansson"
  depends_on "libmicrohttpd"
  depends_on "libzip"
  depends_on "md4c"
  depends_on "openssl@3"
  depends_on "poppler"
  depends_on "sqlite"
  depends_on "utf8proc"

  def install
    system "cmake", "-S", ".", "-B", "build", *std_cmake_args
    system "cmake", "--build", "build"
    system "cmake", "--install", "build"
  end

  def caveats
    "To offer consult to your agents and editors, run: consult install"
  end

  test do
    ENV["CONSULT_HOME"] = testpath/"state"
    assert_match version.to_s, shell_output("#{bin}/consult --version")
    assert_empty JSON.parse(shell_output("#{bin}/consult call get_run {}"))["runs"]
  end
end

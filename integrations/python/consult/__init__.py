"""Ask a panel of models for a second opinion.

    result = await consult("Polars or DuckDB for 10 GB of Parquet?", tier="quick")
    print(result.synthesis, result.cost_usd)

The settings, keys, caps and stored runs are those of the `consult` program.
"""

# Every launch of the program imports this file, so the interface is loaded only on first use.
TYPE_CHECKING = False

if TYPE_CHECKING:
    from ._public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        import importlib

        public = importlib.import_module("._public", __name__)
        if name != "__all__" and name not in getattr(public, "__all__", ()):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(public, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__getattr__("__all__")})

# consult as an MCP server on standard input and output. See docs/install.md.

FROM debian:12-slim AS build
WORKDIR /source
COPY . .
RUN scripts/package deb

FROM debian:12-slim
COPY --from=build /source/dist/ /tmp/packages/
# A mounted project belongs to a user outside, and git would refuse to read it.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends /tmp/packages/*.deb git poppler-utils \
    && rm -rf /tmp/packages /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home consult \
    && install --directory --owner consult --group consult --mode 700 /state \
    && git config --system safe.directory /project

ENV CONSULT_HOME=/state LANG=C.UTF-8
VOLUME /state
WORKDIR /project
USER 1000:1000
ENTRYPOINT ["consult"]
CMD ["serve"]

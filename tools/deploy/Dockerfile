# From the top of the tree: docker build -f tools/deploy/Dockerfile -t tickmarch .
FROM debian:12-slim AS build
COPY . /src
RUN /src/tools/dev package

FROM debian:12-slim
RUN --mount=from=build,source=/src/build,target=/built \
    apt-get update \
    && apt-get install -y --no-install-recommends /built/tickmarch_*.deb \
    && rm -rf /var/lib/apt/lists/* \
    && install -d -o 65532 -g 65532 /var/lib/tickmarch

# A number, so that Kubernetes can tell that it is not root.
USER 65532:65532
WORKDIR /var/lib/tickmarch
EXPOSE 24680/udp
ENTRYPOINT ["tickmarch"]
CMD ["serve"]

# Two images. From the repository's root:
#
#   docker build -f deploy/Dockerfile -t rodasolo .                          the server
#   docker build -f deploy/Dockerfile -t rodasolo-python --target python .   a solver or a client

# Any distribution that scripts/install.sh supports.
ARG BASE=debian:12-slim

# The packages that ./dev would install. This layer is rebuilt only when that list changes.
FROM ${BASE} AS tools
COPY scripts/install.sh scripts/package.sh /
RUN bash -ec 'source /install.sh; source /package.sh; apt_install() { echo "$@"; }; need_deb_tools' >/tools

FROM ${BASE} AS build
ARG DEBIAN_FRONTEND=noninteractive
COPY --from=tools /tools /
RUN apt-get update -qq && xargs apt-get install -qq --no-install-recommends </tools >/dev/null
WORKDIR /src
COPY . .
# A builder that can mount the host's ccache sets its path here. ccache hashes the locale too.
ARG CCACHE_DIR=/var/cache/ccache
ARG CCACHE_MAXSIZE=5G
ARG LANG=C.UTF-8
# A compiler process needs up to 2 GiB, so limit the jobs by memory as well as by processors.
RUN --mount=type=cache,id=rodasolo-ccache,target=/var/cache/ccache \
    jobs=$(awk -v n="$(nproc)" '/^MemTotal/ { m = int($2 / 2^21); print (m < 1 ? 1 : m < n ? m : n) }' /proc/meminfo) \
 && cmake --preset release --log-level=WARNING -DRODASOLO_BUILD_TESTS=OFF \
 && cmake --build --preset release --target rodasolo --parallel "$jobs" \
 && cpack --config build/release/CPackConfig.cmake -D CPACK_COMPONENTS_ALL=program -B build/deb \
 && mv build/deb/rodasolo_*.deb /rodasolo.deb \
 && dpkg-deb --field /rodasolo.deb Depends >/depends \
 && rm -r build

# One user in both images, so that they can share a volume.
FROM ${BASE} AS runtime
RUN groupadd --gid 10001 rodasolo \
 && useradd --uid 10001 --gid 10001 --no-log-init --home-dir /var/lib/rodasolo rodasolo \
 && install -d -o rodasolo -g rodasolo /var/lib/rodasolo
WORKDIR /var/lib/rodasolo
ARG DEBIAN_FRONTEND=noninteractive
RUN apt-get update -qq \
 && apt-get install -qq --no-install-recommends ca-certificates >/dev/null \
 && apt-get clean && rm -rf /var/lib/apt/lists/*

FROM runtime AS python
ARG DEBIAN_FRONTEND=noninteractive
RUN apt-get update -qq \
 && apt-get install -qq --no-install-recommends python3-venv >/dev/null \
 && apt-get clean && rm -rf /var/lib/apt/lists/* \
 && python3 -m venv /opt/rodasolo/venv
ENV PATH=/opt/rodasolo/venv/bin:$PATH PYTHONUNBUFFERED=1
COPY proto /src/proto
COPY client/python /src/client/python
RUN pip install --quiet --no-cache-dir /src/client/python && rm -r /src
COPY examples/python/sand.py deploy/driver.py /opt/rodasolo/
USER 10001:10001
CMD ["python", "/opt/rodasolo/sand.py", "0.0.0.0:50061"]

FROM runtime AS server
ARG DEBIAN_FRONTEND=noninteractive
# The program's shared libraries, in a layer that stays cached when the program changes.
COPY --from=build /depends /tmp/
RUN apt-get update -qq \
 && apt-get satisfy -qq --no-install-recommends "$(cat /tmp/depends)" >/dev/null \
 && apt-get clean && rm -rf /var/lib/apt/lists/* /tmp/depends
COPY --from=build /rodasolo.deb /tmp/
RUN dpkg --install /tmp/rodasolo.deb && rm /tmp/rodasolo.deb
COPY deploy/entrypoint.sh /
USER 10001:10001
# These are not loopback addresses, so the server will not start without a token.
EXPOSE 50051 8080
HEALTHCHECK --interval=5s --timeout=10s --start-period=60s CMD ["rodasolo", "health"]
ENTRYPOINT ["sh", "/entrypoint.sh"]
CMD ["serve"]

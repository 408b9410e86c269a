# docker build -t crossfoot .
# docker run -d --name crossfoot -p 127.0.0.1:7310:7310 -v crossfoot:/data crossfoot

FROM node:22-bookworm-slim AS pane
WORKDIR /source/taskpane-web
COPY taskpane-web/package.json taskpane-web/package-lock.json ./
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund
COPY taskpane-web ./
RUN npm run build

FROM rust:1.95-slim-bookworm AS binary
WORKDIR /source
COPY . .
COPY --from=pane /source/taskpane-web/dist /pane
ENV CROSSFOOT_PANE_DIR=/pane
RUN cargo build --release --locked -p crossfoot

FROM debian:bookworm-slim
# Debian keeps only the latest version of a package, so a pinned one would soon fail to install.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin crossfoot \
    && install -d -o crossfoot -g crossfoot -m 0700 /data
COPY --from=binary /source/target/release/crossfoot /usr/local/bin/crossfoot
COPY LICENSE-APACHE LICENSE-MIT /usr/share/doc/crossfoot/
USER 10001
ENV CROSSFOOT_DATA_DIR=/data
VOLUME /data
EXPOSE 7310
HEALTHCHECK --interval=30s --timeout=5s --start-period=5s \
    CMD ["sh", "-c", "curl -fs http://127.0.0.1:7310/health || curl -fsk https://127.0.0.1:7310/health"]
ENTRYPOINT ["crossfoot"]
# A published port arrives on the container's own address, not on its loopback.
CMD ["serve", "--bind", "0.0.0.0", "--http", "--no-open", "--hide-token"]

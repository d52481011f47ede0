FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN deploy/install.sh /opt/mailslot

FROM node:24-bookworm-slim
# PostgreSQL's programs serve the private database, which runs unless DATABASE_URL is set.
RUN mkdir -p /etc/postgresql-common \
 && echo 'create_main_cluster = false' > /etc/postgresql-common/createcluster.conf \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
      -o Dpkg::Options::=--force-confold postgresql tini \
 && rm -rf /var/lib/apt/lists/* /etc/ssl/private/ssl-cert-snakeoil.key
COPY --from=build /opt/mailslot /opt/mailslot
RUN ln -s /opt/mailslot/cli/mailslot.js /usr/local/bin/mailslot \
 && install -d -o node -g node -m 700 /data /store /backups

USER node
ENV MAILSLOT_DATA_DIR=/data MAILSLOT_WEB_BIND=0.0.0.0 PORT=3000
VOLUME /data
EXPOSE 3000 2525
HEALTHCHECK --interval=15s --timeout=10s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/v1/health`).then((answer) => process.exit(answer.ok ? 0 : 1))"]
# tini reaps what a killed PostgreSQL leaves behind.
ENTRYPOINT ["tini", "--", "mailslot"]
CMD ["start"]

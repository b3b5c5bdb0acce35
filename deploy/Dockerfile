# From the repository's root: docker build -f deploy/Dockerfile -t chat2048 .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=0.0.0-unknown
ARG COMMIT=unknown
RUN make build VERSION="$VERSION" COMMIT="$COMMIT" \
    && go run ./deploy/pack -notices > THIRD-PARTY-NOTICES.txt \
    && mkdir /empty

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /src/chat2048 /usr/bin/
COPY --from=build /src/THIRD-PARTY-NOTICES.txt /usr/share/doc/chat2048/
COPY --from=build --chown=65532:65532 /empty /data
COPY --from=build --chown=65532:65532 /empty /tmp
USER 65532:65532
WORKDIR /data
VOLUME /data
ENV CHAT2048_STORE_PATH=/data/games.db \
    CHAT2048_OPS_LISTEN=:9048
EXPOSE 9048
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s CMD ["/usr/bin/chat2048", "health"]
ENTRYPOINT ["/usr/bin/chat2048"]
CMD ["serve"]

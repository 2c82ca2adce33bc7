# From the checkout's root: docker build -f deploy/Dockerfile -t remit .
FROM golang:1.27 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags '-s -w' -o /out/remit ./cmd/remit && mkdir /out/data

# It has no shell and no Node, so its upstreams must be URLs.
FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /out/remit /usr/local/bin/remit
COPY --from=build --chown=65532:65532 /out/data /var/lib/remit
USER 65532:65532
ENV REMIT_CONFIG=/etc/remit/remit.yaml
EXPOSE 8080
ENTRYPOINT ["remit"]
CMD ["serve", "--json"]

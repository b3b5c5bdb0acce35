# Only Go and make are needed. Git, if it is there, names the version.
COMMIT ?= $(or $(shell git rev-parse HEAD 2>/dev/null),unknown)
VERSION ?= $(or \
	$(patsubst v%,%,$(shell git describe --tags --dirty --match 'v[0-9]*' 2>/dev/null)), \
	$(shell TZ=UTC git log -1 --date=format-local:%Y%m%d%H%M%S --format=0.0.0-%cd-g%h 2>/dev/null), \
	0.0.0-unknown)
LDFLAGS = -s -w -X main.version=$(VERSION) -X main.commit=$(COMMIT)
TARGETS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

# Tools run at a fixed version, and stay out of go.mod.
GOLANGCI_LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
NFPM ?= go run github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.48.0

.PHONY: build check format lint test race upgrade dist clean

build:
	CGO_ENABLED=0 go build -trimpath -ldflags '$(LDFLAGS)' ./cmd/chat2048

check: lint race

format:
	gofmt -w .

# This includes gofmt and go vet, under the build tags that .golangci.yml lists.
lint:
	$(GOLANGCI_LINT) run ./...

test:
	go test ./...

# The race detector makes arithmetic about twenty times slower, and the rules, the solver and the picture
# encoders are little else. So the first run leaves them uninstrumented. The second checks them in full,
# with the tests that share them among goroutines.
ARITHMETIC = chat2048/engine/... chat2048/render/... golang.org/x/image/... image/... compress/...

# The first run uses one processor. Under testing/synctest, Go 1.26 gives all the timers of a test one
# context in the detector, and crashes if two of them fire at once (golang.org/issue/78156).
# The detector looks for missing synchronization, so it finds races on one processor too.
race:
	go test -race $(ARITHMETIC:%=-gcflags=%=-race=false) -cpu 1 -timeout 20m ./...
	go test -race -run Concurrent ./engine/... ./render/...

# This upgrades from every release to today's code, on both stores. It needs git, bash and PostgreSQL.
upgrade:
	go test -count 1 -parallel 8 -tags postgres,upgrade -run TestReleased ./cmd/chat2048

dist:
	go run ./deploy/pack -version '$(VERSION)' -ldflags '$(LDFLAGS)' -nfpm '$(NFPM)' $(TARGETS)

clean:
	rm -rf chat2048 dist

package telegram

import (
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

const cacheSize = 1024

// A cache keeps the API's responses for a fixed time. The lru package's expiring cache is not used, because its goroutine never ends.
type cache[K comparable, V any] struct {
	life    time.Duration
	entries *lru.Cache[K, cached[V]]
}

type cached[V any] struct {
	value   V
	expires time.Time
}

func newCache[K comparable, V any](life time.Duration) cache[K, V] {
	entries, _ := lru.New[K, cached[V]](cacheSize) // it fails only for a size below one
	return cache[K, V]{life, entries}
}

// get returns the cached value if it is fresh, and otherwise calls fetch. Errors are not cached.
func (c cache[K, V]) get(key K, fetch func() (V, error)) (V, error) {
	now := time.Now()
	if known, ok := c.entries.Get(key); ok && now.Before(known.expires) {
		return known.value, nil
	}
	value, err := fetch()
	if err == nil {
		c.entries.Add(key, cached[V]{value, now.Add(c.life)})
	}
	return value, err
}

package schema

var withCache = edit{"collections:", "collections:\n  Pages: {kind: cache, version: 1, key: string, value: uint8, max_memory: 1MiB, ttl: 1h}"}

const pagesPin = "breaks_callers the pin of Pages: was PagesV1, now PagesV2"

var cacheComparisons = map[string]comparisonCase{
	"a cache gets another value, and retires the old one": {
		before: withCache, change: edit{"version: 1, key: string, value: uint8, max_", "version: 2, oldest_version: 2, key: string, value: bool, max_"},
		want: []string{pagesPin, "breaks_callers the value type of Pages"},
	},
	"a cache gets another value": {
		before: withCache, change: edit{"version: 1, key: string, value: uint8, max_", "version: 2, key: string, value: uint7, max_"},
		want: []string{pagesPin, "safe the layout of Pages: was v1, now v2"},
	},
	"a cache gets another key type": {
		before: withCache, change: edit{"version: 1, key: string, value: uint8, max_", "version: 2, key: uuid, value: uint8, max_"},
		want: []string{pagesPin, "breaks_callers the key type of Pages", "breaks_data the layout of Pages"},
	},
	"a cache's settings change": {
		before: withCache, change: edit{"max_memory: 1MiB, ttl: 1h", "max_memory: 2MiB, ttl: 1m"}, schemas: true,
		want: []string{"needs_move the max_memory of Pages: was 1048576 bytes, now 2097152 bytes", "safe the ttl of Pages: was 1h, now 1m"},
	},
}

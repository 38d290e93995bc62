package templates

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A kindRow is the code that one kind needs beyond what its traits say. Its functions are in the file
// kind_<name>.go.
type kindRow struct {
	// store names the runtime's generic type. The runtime's constructor is "Open" and this name, and
	// gentest's check is "Check" and this name.
	store   string
	summary string // completes "Cities is ..."
	// storageSummary takes the place of summary where the lock names a storage.
	storageSummary string
	methods        func(*model.Collection) []method
	// combinations lists the methods that take several partitions. It is nil for a kind that has none.
	combinations func(*model.Collection) []method
	tests        kindTests
}

// kindTests is what the generated tests need to know of a kind.
type kindTests struct {
	// write is the body of a function that stores an entry in p, and returns the error.
	write func(*model.Collection) []jen.Code
	// read names the method that reads that entry back. It is empty unless Reshard keeps the entries.
	read string
	// shrink is set when the repository test runs on the spec that gentest.Shrink makes.
	shrink bool
	// limit names the member of the spec, if any, that the kind's check must stay within and then cross.
	limit string
	// moreChecks, if set, lists checks of the methods that only some collections of the kind have.
	moreChecks func(*model.Collection) []jen.Code
	// checkCombinations calls the check of a kind with combinations. Its args are those methods and two partitions.
	checkCombinations func(c *model.Collection, args []jen.Code) jen.Code
}

// kinds has a row for every kind.
var kinds = map[layout.Kind]kindRow{
	layout.Map: {
		store: "Map", summary: "a map kept in small Redis hashes",
		storageSummary: "a map whose entries are packed into shards, as buckets or as small Redis hashes",
		methods:        mapMethods, tests: mapTests,
	},
	layout.Cache: {
		store: "Cache", summary: "a cache that evicts its own entries to stay within a budget of memory",
		methods: cacheMethods, tests: cacheTests,
	},
	layout.Array: {
		store: "Array", summary: "an array of fixed-width records packed into Redis strings",
		methods: arrayMethods, tests: arrayTests,
	},
	layout.Set: {
		store: "Set", summary: "an exact set kept in small Redis keys",
		storageSummary: "an exact set whose members are packed into shards, as buckets or as small Redis hashes",
		methods:        setMethods, tests: setTests,
	},
	layout.Unique: {
		store: "Unique", summary: "a count of distinct keys, by a hash of each",
		methods: uniqueMethods, tests: setTests,
	},
	layout.HLL: {
		store: "HLL", summary: "a HyperLogLog estimate of distinct keys",
		methods: hllMethods, combinations: hllCombinations, tests: hllTests,
	},
	layout.Bitmap: {
		store: "Bitmap", summary: "a bitmap with a flag for each key",
		methods: bitmapMethods, combinations: bitmapCombinations, tests: bitmapTests,
	},
	layout.Bloom: {
		store: "Bloom", summary: "a Bloom filter kept in Redis strings",
		methods: bloomMethods, tests: bloomTests,
	},
	layout.Blob: {
		store: "Blob", summary: "a store of large values, cut into chunks",
		methods: blobMethods, tests: blobTests,
	},
	layout.Object: {
		store: "Object", summary: "a store of objects, each a Redis hash of its properties",
		methods: objectMethods, tests: objectTests,
	},
	layout.Ranking: {
		store: "Ranking", summary: "a score for each key, with the highest and the lowest kept in order",
		methods: rankingMethods, tests: rankingTests,
	},
	layout.List: {
		store: "List", summary: "a double-ended queue kept in short Redis lists",
		methods: listMethods, tests: listTests,
	},
}

// kindOf panics for a kind without a row, so that the kind cannot get empty code.
func kindOf(c *model.Collection) kindRow {
	row, ok := kinds[c.Spec.Layout.Kind]
	if !ok {
		panic(fmt.Sprintf("templates: the kind %q has no row in the table of kinds", c.Spec.Layout.Kind))
	}
	return row
}

// summaryOf completes "Cities is ...".
func summaryOf(c *model.Collection) string {
	if c.NamesStorage() {
		return kindOf(c).storageSummary
	}
	return kindOf(c).summary
}

func traitsOf(c *model.Collection) kind.Traits { return kind.Of(c.Spec.Layout.Kind) }

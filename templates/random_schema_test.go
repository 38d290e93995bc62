package templates_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

var (
	awkwardFields = strings.Fields(`type ctx err v dst src out b i ok w0 code data rest len func range layout shard time
		math key value id user_id url x1 größe nil true error valid size offset string`)
	awkwardParts    = strings.Fields(`r p a t ctx key store stores partitions in time shard type string uint64 nil day user_id größe`)
	awkwardKeyParts = strings.Fields(`k p key value id type int text format parts uuid user_id größe`)
	hopelessFields  = strings.Fields(`marshal_binary _ 9lives`)
	awkwardLabels   = strings.Fields(`NO ON NULL 007 01 1 A+ Curaçao N/A true 東京 a"b x\y */a #2 %d type Unknown yes 1e3 0x1F`)
	awkwardTypes    = strings.Fields(`Time Context Error Reader Value Key Type Layout Shard Optional Codec Test Size Main
		Item Order User Page Visit Score Zone Plan Tier Shop Event Cart Label Entry Stats Record Map Array UUID Ünit
		Message RawMessage Addr Inner Nested Added List Member Same Part Path Tag`)
	awkwardComments = []string{
		"go:build ignore", "+build ignore", "*/ /*", "go:generate false", "line x.go:1", "go:embed x", "export f",
		"  indented `text`", "go:build x //go:build y", "Plain words.",
	}
	integerKeys = strings.Fields("uint8 uint16 uint32 uint64 int8 int16 int32 int64")
)

// A schemaWriter writes one random schema. Most are valid; the rest have a name that cannot work.
type schemaWriter struct {
	*rand.Rand
	strings.Builder
	names       []string // for types, not yet taken
	plain       []string // enums
	child       string   // an enum by plain[0]
	nextElement int
	keys        []string // an integer, a uuid and a string
	nextLeaf    int
	partTypes   []string // all but those of time
}

func randomSchema(seed uint64) string {
	w := &schemaWriter{Rand: rand.New(rand.NewPCG(seed, 0))}
	w.names = w.some(awkwardTypes, len(awkwardTypes))
	w.line(0, "package: %s", w.pick([]string{"app", "layout", "shard", "time", "binary", "uuid", "io"}))

	keys := []string{w.name(), w.name(), w.name()}
	w.line(0, "keys:")
	for i, typ := range []string{w.pick(integerKeys), "uuid", "string"} {
		w.line(1, "%s: %s", keys[i], typ)
	}
	composite := w.compositeKey(append([]string{"string", "uuid", keys[0], keys[1], keys[2]}, integerKeys...))
	w.partTypes = append([]string{"string", "string", keys[0], keys[0], keys[2], keys[2]}, integerKeys...)
	w.enums()

	w.line(0, "records:")
	fixed, small, variable := w.record(15, 0), w.record(1+w.IntN(4), 0), w.record(w.IntN(6), 1+w.IntN(3))
	w.record(1, w.IntN(2)) // stored by no collection
	w.keys = keys
	documents := w.documents()

	w.line(0, "collections:")
	w.collection("array", keys[0], fixed)
	w.collection("array", w.pick(integerKeys), w.fixedType())
	w.collection("map", keys[1], small)
	w.collection("map", keys[2], variable)
	w.collection("map", w.pick(integerKeys), w.fixedType())
	w.collection("map", w.pick([]string{"string", "uuid", composite}), w.pick([]string{w.variableType(), w.fixedType()}))
	anyKey := append([]string{"string", "uuid", keys[0], keys[1], keys[2], composite, composite, composite, composite}, integerKeys...)
	w.keyed("set", w.pick(anyKey), "capacity: 50_000_000")
	w.keyed("unique", w.pick(anyKey), fmt.Sprintf("capacity: 1_000_000_000, bits: %d", 16+w.IntN(49)))
	w.keyed("hll", w.pick(anyKey))
	w.keyed("bitmap", w.pick(integerKeys), fmt.Sprint("capacity: ", 1+w.IntN(100)))
	w.keyed("bloom", w.pick(anyKey), fmt.Sprint("capacity: ", 1<<w.IntN(41)), "error_rate: "+w.pick([]string{"1e-9", "0.1%", "0.01", "0.5"}))
	w.keyed("blob", w.pick(anyKey), w.pick([]string{"max_size: 1", "max_size: 1025", "max_size: 1024GiB", "chunk_size: 8MiB"})+w.ttl())
	w.keyed("object", w.pick(anyKey), "value: "+w.pick([]string{fixed, small})+w.ttl())
	w.keyed("object", w.pick(anyKey), "value: "+variable+w.ttl())
	w.keyed("ranking", w.pick(anyKey), fmt.Sprint("capacity: ", 1<<w.IntN(37)), "keep: "+w.pick([]string{"1", "2", "100", "10_000"}))
	item := w.pick([]string{small, variable, w.fixedType(), w.variableType()})
	w.declare("list", "value: "+item+w.pick([]string{"", ", shard_size: 1", ", shard_size: 65_536"}))
	w.documentCollections(documents, keys[0])
	return w.String()
}

// line sometimes puts a comment first.
func (w *schemaWriter) line(depth int, format string, args ...any) {
	indent := strings.Repeat("  ", depth)
	if w.IntN(4) == 0 {
		fmt.Fprintf(w, "%s# %s\n", indent, w.pick(awkwardComments))
	}
	fmt.Fprintf(w, indent+format+"\n", args...)
}

func (w *schemaWriter) pick(from []string) string { return from[w.IntN(len(from))] }

func (w *schemaWriter) some(from []string, n int) []string {
	picked := make([]string, n)
	for i, j := range w.Perm(len(from))[:n] {
		picked[i] = from[j]
	}
	return picked
}

func (w *schemaWriter) name() string {
	name := w.names[0]
	w.names = w.names[1:]
	return name
}

// compositeKey declares a key whose parts have some of the types, and returns its name.
func (w *schemaWriter) compositeKey(types []string) string {
	name := w.name()
	w.line(1, "%s:", name)
	w.line(2, "fields:")
	for _, part := range w.some(awkwardKeyParts, 2+w.IntN(7)) {
		w.line(3, "%s: %s", part, w.pick(types))
	}
	return name
}

func (w *schemaWriter) enums() {
	w.plain, w.child = []string{w.name(), w.name()}, w.name()
	parents := w.some(awkwardLabels, 3)
	w.line(0, "enums:")
	w.enum(w.plain[0])
	w.line(2, "values: %s", quotedList(parents))
	w.enum(w.plain[1])
	w.line(2, "values: %s", quotedList(w.some(awkwardLabels, 3)))
	w.enum(w.child)
	w.line(2, "by: %s", w.plain[0])
	w.line(2, "values:")
	for _, parent := range parents[1:] {
		w.line(3, "%q: %s", parent, quotedList(w.some(awkwardLabels, 1+w.IntN(3))))
	}
}

func (w *schemaWriter) enum(name string) {
	w.line(1, "%s:", name)
	w.line(2, "bits: %d", max(2, w.width(32)))
	w.line(2, "constants: %t", w.IntN(3) > 0)
}

func quotedList(labels []string) string {
	quoted := make([]string, len(labels))
	for i, label := range labels {
		quoted[i] = fmt.Sprintf("%q", label)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// width favours whole bytes and machine integers, which have code of their own.
func (w *schemaWriter) width(limit int) int {
	if w.IntN(2) == 0 {
		return min(limit, 8<<w.IntN(4))
	}
	return 1 + w.IntN(limit)
}

func (w *schemaWriter) record(fixed, variable int) string {
	var types []string
	for range fixed {
		types = append(types, w.fixedType())
	}
	for range variable {
		types = append(types, w.variableType())
	}
	if fixed > 2 {
		types = append(types, w.plain[0], w.child)
	}
	return w.recordOf(types)
}

// recordOf declares a record with a field of each type, and returns its name.
func (w *schemaWriter) recordOf(types []string, settings ...string) string {
	name := w.name()
	w.line(1, "%s:", name)
	for _, setting := range settings {
		w.line(2, "%s", setting)
	}
	w.line(2, "fields:")
	types = w.some(types, len(types))
	for i, field := range w.some(awkwardFields, len(types)) {
		if w.IntN(200) == 0 {
			field = w.pick(hopelessFields)
		}
		w.line(3, "%s: %s", field, types[i])
	}
	return name
}

func (w *schemaWriter) variableType() string {
	return fmt.Sprintf("{type: %s, max: %d}", w.pick([]string{"string", "bytes"}), 1+w.IntN(300))
}

func (w *schemaWriter) fixedType() string {
	typ := w.element()
	if w.IntN(4) == 0 {
		typ += fmt.Sprintf(", count: %d", 1+w.IntN(4))
	}
	if w.IntN(4) == 0 {
		typ += ", optional: true"
	}
	return "{type: " + typ + "}"
}

// element takes the types in turn, so that every schema has them all.
func (w *schemaWriter) element() string {
	low, unit := w.IntN(2000)-1000, w.pick([]string{"ns", "us", "ms", "s", "m", "h", "d"})
	types := []string{
		"bool", "float32", "float64", "uuid", w.plain[1],
		fmt.Sprintf("uint%d", w.width(64)),
		fmt.Sprintf("int%d", max(2, w.width(64))),
		fmt.Sprintf("decimal, min: %d, max: %d, places: %d", low, low+1+w.IntN(1000), w.IntN(10)),
		"time, unit: " + unit,
		fmt.Sprintf("time, unit: %s, min: %d-01-01, max: %d-01-01", unit, 1900+w.IntN(100), 2000+w.IntN(100)),
		fmt.Sprintf("string, size: %d", 1+w.IntN(40)),
		fmt.Sprintf("bytes, size: %d", 1+w.IntN(12)),
		fmt.Sprintf("hex, size: %d", 1+w.IntN(20)),
	}
	w.nextElement++
	return types[w.nextElement%len(types)]
}

func (w *schemaWriter) collection(kind, key, value string) {
	if kind == "map" {
		value += w.ttl() + w.pick([]string{"", "", ", storage: hashes"})
	}
	w.keyed(kind, key, "value: "+value, fmt.Sprint("capacity: ", 3+w.IntN(100)))
}

// ttl is empty, or follows another setting.
func (w *schemaWriter) ttl() string { return w.pick([]string{"", "", ", ttl: 1s", ", ttl: 35d"}) }

func (w *schemaWriter) keyed(kind, key string, settings ...string) {
	w.declare(kind, append(settings, "key: "+key)...)
}

// declare writes a collection of any kind, half the time with partitions.
func (w *schemaWriter) declare(kind string, settings ...string) {
	if w.IntN(2) == 0 {
		settings = append(settings, w.partition())
	}
	settings = append(settings, fmt.Sprint("version: ", 1+w.IntN(3)))
	w.line(1, "%s: {kind: %s, %s}", w.name(), kind, strings.Join(settings, ", "))
}

func (w *schemaWriter) partition() string {
	parts, retention := w.some(awkwardParts, 1+w.IntN(3)), ""
	timed := w.IntN(len(parts) + 1)
	for i := range parts {
		typ := w.pick(w.partTypes)
		if i == timed {
			typ, retention = w.pick([]string{"hour", "day", "month"}), w.pick([]string{"", ", retention: 1h", ", retention: 35d"})
		}
		parts[i] += ": " + typ
	}
	return "partition: {" + strings.Join(parts, ", ") + "}" + retention
}

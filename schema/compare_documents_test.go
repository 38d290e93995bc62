package schema

var (
	documents = edit{
		"collections:", `  Doc:
    json: true
    extensible: true
    fields: {title: {type: string, max: 20}, links: {list: Link, max: 5}}
  Link:
    fields: {to: CityID, weight: uint4, from: uint4, kind: Kind}
collections:
  Docs: {kind: map, version: 1, key: string, value: Doc, capacity: 500}`,
		"enums:", "enums:\n  Kind: {bits: 2, values: [road, rail]}",
	}
	docsV2 = edit{"version: 1, key: string, value: Doc", "version: 2, key: string, value: Doc"}
)

const docsPin = "breaks_callers the pin of Docs: was DocsV1, now DocsV2"

var documentComparisons = map[string]comparisonCase{
	"an extensible record grows": {
		before: documents, change: edit{"{title:", "{note: uint8, title:", "max: 20", "max: 30"},
		want: []string{"safe field Doc.Note", `safe field "title" in layout v1 of Docs: was string of max 20, now string of max 30`},
	},
	"an added field is lost with the lock": {
		before: documents, later: edit{"{title:", "{note: uint8, title:"},
		change: edit{"note: uint8, ", "", "max: 20", "max: 10"}, restart: true,
		want: []string{
			"breaks_callers field Doc.Note: was declared, now gone",
			`breaks_data field "title" in layout v1 of Docs: was string of max 20, now string of max 10`,
			`breaks_data field "note" in layout v1 of Docs: was readable, now gone`,
		},
	},
	"nested fields change places": {
		before: documents, change: edit{"weight: uint4, from: uint4", "from: uint4, weight: uint4"}, restart: true,
		want: []string{`breaks_data field links.2 in layout v1 of Docs: was "weight", now "from"`, "breaks_data field links.3"},
	},
	"nested codes change places": {
		before: documents, change: edit{"[road, rail]", "[rail, road]"}, restart: true,
		want: []string{`breaks_data code 1 of Kind: was "road", now "rail"`},
	},
	"a nested field is dropped, and one is widened": {
		before: documents, change: append(edit{"weight: uint4, from: uint4", "weight: varuint"}, docsV2...),
		want: []string{
			"breaks_callers field Link.From: was declared, now gone", "breaks_callers the type of Link.Weight: was uint8, now uint64", docsPin,
			`breaks_data field "links.from" of Docs: was stored, now discarded by v2`, "needs_move the layout of Docs: was v1, now v2",
		},
	},
	"what no lock holds of a document": {
		before: documents, change: edit{"to: CityID", "to: uint32", "json: true", "json: false"}, schemas: true,
		want: []string{
			"breaks_callers the JSON of Doc: was under the schema's names, now under Go's names",
			"breaks_callers the type of Link.To: was CityID, now uint32",
		},
	},
}

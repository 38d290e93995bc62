package layout

// Type says how the bits of one element of a field are read.
type Type string

// The field types.
const (
	Bool  Type = "bool"
	Uint  Type = "uint"
	Int   Type = "int"   // two's complement
	Float Type = "float" // IEEE 754, 32 or 64 bits
	// Decimal stores n, the value times 10^Places, rounded. Where Min <= 0 <= Max the code is n, plus
	// Max-Min+1 when n is negative. Elsewhere code 0 is zero and n is stored as n-Min+1.
	Decimal Type = "decimal"
	// Time stores 0 for the zero time, else the whole Units since 1970, less Min, plus 1.
	Time   Type = "time"
	UUID   Type = "uuid"
	Enum   Type = "enum"   // code 0 is unknown
	String Type = "string" // at a fixed width it is padded with NULs, and so cannot end in one
	Bytes  Type = "bytes"

	Varuint Type = "varuint" // a uvarint
	Varint  Type = "varint"  // a uvarint of 2n for n from 0 up, and of -2n-1 for a negative n
	Hex     Type = "hex"     // a bit that is 0 for the empty string, and then the bytes that the digits spell
	IP      Type = "ip"      // 4 or 16 bytes, or none for the zero address
	JSON    Type = "json"    // valid JSON text in UTF-8, or no bytes
	// Nested is a record inside another. One of fixed width has no padding.
	Nested Type = "record"
	// ListOf stores a count as a uvarint, and the items. Items of fixed width are packed, and the last is padded to a byte.
	ListOf Type = "list"
	// SetOf stores a count and ascending integers as uvarints: the first as a [Varuint] or a [Varint], and each other as
	// its distance from the one before, less 1.
	SetOf Type = "set"
)

// HasInner reports whether a field of the type has an inner record.
func (t Type) HasInner() bool { return t == Nested || t == ListOf || t == SetOf }

// coders has a row for each type, and each coder has a file of its own. A record with a field of any
// other type is not valid, and so has no [Codec].
var coders = map[Type]coder{
	Bool:    boolCoder{},
	Uint:    uintCoder{},
	Int:     intCoder{},
	Float:   floatCoder{},
	Decimal: decimalCoder{},
	Time:    timeCoder{},
	UUID:    uuidCoder{},
	Enum:    enumCoder{},
	String:  stringCoder{},
	Bytes:   bytesCoder{},
	Varuint: varuintCoder{textCoder: uintCoder{}},
	Varint:  varintCoder{varuintCoder{textCoder: intCoder{}}},
	Hex:     hexCoder{},
	IP:      ipCoder{},
	JSON:    jsonCoder{},
	Nested:  recordCoder{},
	ListOf:  listCoder{},
	SetOf:   setCoder{},
}

// LastCode is the greatest code that one element of a numeric or enum field may hold.
func (f *Field) LastCode() uint64 { return f.codeRange().lastCode(f) }

// Range says in words which values a numeric or enum field holds, as in "-90.00 to 90.00".
func (f *Field) Range() string { return f.codeRange().rangeText(f) }

// codeRange also serves fields that were never validated. Of an unknown type, only the width is known.
func (f *Field) codeRange() codeRange {
	if c, ok := coders[f.Type]; ok {
		return c
	}
	return allCodes{}
}

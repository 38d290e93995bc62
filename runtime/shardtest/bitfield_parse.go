package shardtest

import (
	"strings"
)

// maxBits is the size of Redis's longest string.
const maxBits = 8 * 512 << 20

// A replyError is worded as Redis words it.
type replyError string

func (e replyError) Error() string { return string(e) }

const (
	errSyntax    replyError = "ERR syntax error"
	errType      replyError = "ERR Invalid bitfield type. Use something like i16 u8. Note that u64 is not supported but i64 is."
	errOffset    replyError = "ERR bit offset is not an integer or out of range"
	errValue     replyError = "ERR value is not an integer or out of range"
	errOverflow  replyError = "ERR Invalid OVERFLOW type specified"
	errOnlyReads replyError = "ERR BITFIELD_RO only supports the GET subcommand"
)

// An operation is one GET, SET or INCRBY of a BITFIELD command.
type operation struct {
	verb     string
	signed   bool
	width    int64
	offset   int64
	operand  int64
	overflow string // WRAP, SAT or FAIL
}

var operandCounts = map[string]int{"GET": 2, "SET": 3, "INCRBY": 3, "OVERFLOW": 1}

// parseBitfield reads the arguments of BITFIELD or BITFIELD_RO, whose name is given in lower case.
func parseBitfield(name string, args []string) (key string, ops []operation, err error) {
	if len(args) == 0 {
		return "", nil, replyError("ERR wrong number of arguments for '" + name + "' command")
	}
	ops, err = parseOperations(args[1:])
	return args[0], ops, err
}

// parseOperations reads the arguments that follow the key.
func parseOperations(args []string) ([]operation, error) {
	var ops []operation
	overflow := "WRAP"
	for len(args) > 0 {
		verb := strings.ToUpper(args[0])
		n, ok := operandCounts[verb]
		if !ok || n >= len(args) {
			return nil, errSyntax
		}
		operands := args[1 : 1+n]
		args = args[1+n:]

		if verb == "OVERFLOW" {
			overflow = strings.ToUpper(operands[0])
			if overflow != "WRAP" && overflow != "SAT" && overflow != "FAIL" {
				return nil, errOverflow
			}
			continue
		}
		op := operation{verb: verb, overflow: overflow}
		if err := op.parse(operands); err != nil {
			return nil, err
		}
		ops = append(ops, op)
	}
	return ops, nil
}

func (op *operation) parse(operands []string) error {
	if !op.parseType(operands[0]) {
		return errType
	}
	if !op.parseOffset(operands[1]) {
		return errOffset
	}
	if op.verb == "GET" {
		return nil
	}
	operand, ok := parseInteger(operands[2])
	if !ok {
		return errValue
	}
	op.operand = operand
	return nil
}

func (op *operation) parseType(s string) (ok bool) {
	if s == "" || s[0] != 'i' && s[0] != 'u' {
		return false
	}
	op.signed = s[0] == 'i'
	op.width, ok = parseInteger(s[1:])
	return ok && op.width >= 1 && (op.width < 64 || op.width == 64 && op.signed)
}

// parseOffset reads a number of bits or, after "#", of fields.
func (op *operation) parseOffset(s string) bool {
	digits, inFields := strings.CutPrefix(s, "#")
	n, ok := parseInteger(digits)
	if !ok || n < 0 || n >= maxBits {
		return false
	}
	if inFields {
		n *= op.width
	}
	op.offset = n
	return n < maxBits
}

package shardtest

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// bitfield answers BITFIELD.
func bitfield(call caller, args []string) string {
	key, ops, err := parseBitfield("bitfield", args)
	if err != nil {
		return errorReply(err)
	}
	return runOperations(call, key, ops)
}

// bitfieldReadOnly answers BITFIELD_RO.
func bitfieldReadOnly(call caller, args []string) string {
	key, ops, err := parseBitfield("bitfield_ro", args)
	if err != nil {
		return errorReply(err)
	}
	if _, to := writtenBytes(ops); to > 0 {
		return errorReply(errOnlyReads)
	}
	return runOperations(call, key, ops)
}

// runOperations uses one GET and, if any operation writes, one SETRANGE, which
// keeps the key's time to live.
func runOperations(call caller, key string, ops []operation) string {
	from, to := writtenBytes(ops)
	stored, err := call("GET", key)
	if err != nil {
		return errorReply(err)
	}
	text, _ := stored.(string) // nil when the key is absent

	// As in Redis, the string grows even for a write that OVERFLOW FAIL refuses.
	bits := make(bitString, max(int64(len(text)), to))
	copy(bits, text)
	var reply strings.Builder
	fmt.Fprintf(&reply, "*%d\r\n", len(ops))
	for _, op := range ops {
		if n, ok := op.apply(bits); ok {
			fmt.Fprintf(&reply, ":%d\r\n", n)
		} else {
			reply.WriteString(nullReply)
		}
	}
	if to > 0 {
		if _, err := call("SETRANGE", key, strconv.FormatInt(from, 10), string(bits[from:to])); err != nil {
			return errorReply(err)
		}
	}
	return reply.String()
}

// writtenBytes returns the span that ops may change; to is 0 if they only read.
func writtenBytes(ops []operation) (from, to int64) {
	from = maxBits / 8
	for _, op := range ops {
		if op.verb != "GET" {
			from = min(from, op.offset/8)
			to = max(to, (op.offset+op.width+7)/8)
		}
	}
	return from, to
}

// apply returns the operation's reply, or false if OVERFLOW FAIL refuses it.
func (op operation) apply(bits bitString) (int64, bool) {
	old := op.wrap(bits.get(op.offset, op.width))
	if op.verb == "GET" {
		return old, true
	}
	exact := big.NewInt(op.operand)
	if op.verb == "INCRBY" {
		exact.Add(exact, big.NewInt(old))
	} else if !op.signed {
		exact.SetUint64(uint64(op.operand)) // Redis takes a negative value for a huge one
	}
	value, ok := op.fit(exact)
	if !ok {
		return 0, false
	}
	bits.put(op.offset, op.width, uint64(value))
	if op.verb == "SET" {
		return old, true
	}
	return value, true
}

// fit brings a result into the field's range by the overflow rule.
func (op operation) fit(exact *big.Int) (int64, bool) {
	lowest := int64(0)
	highest := int64(uint64(1)<<op.width - 1)
	if op.signed {
		lowest = -1 << (op.width - 1)
		highest = ^lowest
	}
	var nearest int64
	switch {
	case exact.Cmp(big.NewInt(lowest)) < 0:
		nearest = lowest
	case exact.Cmp(big.NewInt(highest)) > 0:
		nearest = highest
	default:
		return exact.Int64(), true
	}
	if op.overflow == "WRAP" {
		low64 := new(big.Int).And(exact, new(big.Int).SetUint64(1<<64-1))
		return op.wrap(low64.Uint64()), true
	}
	return nearest, op.overflow == "SAT"
}

// wrap returns the value of the field that holds the low bits of v.
func (op operation) wrap(v uint64) int64 {
	spare := 64 - op.width
	if op.signed {
		return int64(v<<spare) >> spare
	}
	return int64(v << spare >> spare)
}

package shardtest

import (
	"fmt"
	"strconv"
)

// The default limits of Redis 7.0.
const (
	maxHashEntries   = 512
	maxIntsetEntries = 512
	maxZsetEntries   = 128
	maxListpackValue = 64
	maxEmbstr        = 44
)

// objectEncoding answers OBJECT ENCODING key.
func objectEncoding(call caller, args []string) string {
	key := args[1]
	redisType, err := call("TYPE", key)
	if err != nil {
		return errorReply(err)
	}
	var encoding string
	switch fmt.Sprint(redisType) {
	case "none":
		return nullReply
	case "string":
		encoding = stringEncoding(callForStrings(call, "MGET", key)[0])
	case "hash":
		encoding = chooseEncoding(callForStrings(call, "HGETALL", key), 2*maxHashEntries, fitsListpack, "listpack", "hashtable")
	case "set":
		encoding = chooseEncoding(callForStrings(call, "SMEMBERS", key), maxIntsetEntries, isInteger, "intset", "hashtable")
	case "zset":
		encoding = chooseEncoding(callForStrings(call, "ZRANGE", key, "0", "-1"), maxZsetEntries, fitsListpack, "listpack", "skiplist")
	case "list":
		encoding = "quicklist"
	case "stream":
		encoding = "stream"
	default: // a HyperLogLog, which is a string on a real server
		encoding = "raw"
	}
	return bulkReply(encoding)
}

// callForStrings runs a command that returns strings. It cannot fail, as the key's type
// has been checked under the same lock.
func callForStrings(call caller, args ...string) []string {
	reply, _ := call(args...)
	items, _ := reply.([]any)
	out := make([]string, len(items))
	for i, item := range items {
		out[i], _ = item.(string)
	}
	return out
}

// chooseEncoding returns compact if there are at most limit items and each fits, and otherwise general.
func chooseEncoding(items []string, limit int, fits func(string) bool, compact, general string) string {
	if len(items) > limit {
		return general
	}
	for _, item := range items {
		if !fits(item) {
			return general
		}
	}
	return compact
}

func stringEncoding(s string) string {
	switch {
	case isInteger(s):
		return "int"
	case len(s) <= maxEmbstr:
		return "embstr"
	}
	return "raw"
}

func fitsListpack(s string) bool { return len(s) <= maxListpackValue }

func isInteger(s string) bool {
	_, ok := parseInteger(s)
	return ok
}

// parseInteger accepts what Redis does: an int64 with no plus sign or leading zero.
func parseInteger(s string) (int64, bool) {
	n, err := strconv.ParseInt(s, 10, 64)
	return n, err == nil && strconv.FormatInt(n, 10) == s
}

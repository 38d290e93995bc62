package shardtest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// repliesWithScores reports whether a command's reply is a score, or members and their scores.
func repliesWithScores(name string, args []string) bool {
	return name == "ZSCORE" || name == "ZRANGE" && len(args) > 3 &&
		slices.ContainsFunc(args[3:], func(arg string) bool { return strings.EqualFold(arg, "WITHSCORES") })
}

// plainScores answers such a command for a script. miniredis writes a round score as 1e+15, which the
// tonumber of its Lua, unlike Redis's, cannot read.
func plainScores(call caller, name string, args []string) string {
	reply, err := call(append([]string{name}, args...)...)
	if err != nil {
		return errorReply(err)
	}
	switch reply := reply.(type) {
	case string:
		return bulkReply(withoutExponent(reply))
	case []any:
		var list strings.Builder
		for pair := range slices.Chunk(reply, 2) {
			list.WriteString(bulkReply(fmt.Sprint(pair[0])) + bulkReply(withoutExponent(fmt.Sprint(pair[1]))))
		}
		return fmt.Sprintf("*%d\r\n%s", len(reply), &list)
	}
	return nullReply
}

func withoutExponent(score string) string {
	n, err := strconv.ParseFloat(score, 64)
	if err != nil || !strings.Contains(score, "e") {
		return score
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}

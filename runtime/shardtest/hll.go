package shardtest

import (
	"crypto/rand"
	"fmt"
)

// createHLL answers PFADD key, which miniredis refuses for having no element.
func createHLL(call caller, args []string) string {
	existed, err := call("EXISTS", args[0])
	if err != nil {
		return errorReply(err)
	}
	if _, err := call("PFMERGE", args[0]); err != nil {
		return errorReply(err)
	}
	if existed == 1 {
		return ":0\r\n"
	}
	return ":1\r\n"
}

// countUnion answers PFCOUNT of several keys, for which miniredis gives the sum.
// The lock is held throughout, so no client sees the scratch key.
func countUnion(call caller, keys []string) string {
	scratch := rand.Text()
	if _, err := call(append([]string{"PFMERGE", scratch}, keys...)...); err != nil {
		return errorReply(err)
	}
	count, err := call("PFCOUNT", scratch)
	if err != nil {
		return errorReply(err)
	}
	if _, err := call("DEL", scratch); err != nil {
		return errorReply(err)
	}
	return fmt.Sprintf(":%d\r\n", count)
}

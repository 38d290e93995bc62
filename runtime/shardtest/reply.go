package shardtest

import "strconv"

// These are replies in RESP.

const nullReply = "$-1\r\n"

func errorReply(err error) string { return "-" + err.Error() + "\r\n" }

func bulkReply(text string) string { return "$" + strconv.Itoa(len(text)) + "\r\n" + text + "\r\n" }

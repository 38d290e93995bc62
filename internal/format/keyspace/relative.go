package keyspace

import (
	"regexp"
	"strings"
)

// A relative name is "partition:tag:leaf": a key without its namespace and prefix. The cluster hash tag of
// [Name.Together] depends on those, so a relative name has "{}" in its place.
var relativeName = regexp.MustCompile(`^([\w.%,-]*):([a-z2-7]+):(\{\})?([\w.%,-]+)$`)

// Relative returns the name of one of the collection's keys that is the same under any namespace and prefix.
func (n Name) Relative(key string) string {
	relative := strings.TrimPrefix(key, n.collection)
	before, rest, hasHashTag := strings.Cut(relative, "{")
	if !hasHashTag {
		return relative
	}
	_, after, _ := strings.Cut(rest, "}")
	return before + "{}" + after
}

// Absolute undoes [Name.Relative]. It reports false for text that is no relative name.
func (n Name) Absolute(relative string) (key string, ok bool) {
	match := relativeName.FindStringSubmatch(relative)
	if match == nil {
		return "", false
	}
	partition, tag, hashTag, leaf := match[1], match[2], match[3], match[4]
	if hashTag != "" {
		return n.In(partition).Together(tag, leaf), true
	}
	return n.In(partition).Key(tag, leaf), true
}

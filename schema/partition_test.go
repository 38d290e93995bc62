package schema

import (
	"strings"
	"testing"
)

func TestParametersAreFreeNames(t *testing.T) {
	for parts, want := range map[string]string{
		"ctx: string, type: string, time: day, r: int8, string: string, len: int8, shard: int8, nil: int8": "ctx_ type_ time_ r_ string_ len_ shard_ nil_",
		"site_id: string, url_path: string, ID: int8, UrlPath: string, Été: string, ϒx: int8":              "siteID urlPath id urlPath_ été p_ϒx",
	} {
		s, problems := newFolder(t).generate(t, "collections: {C: {kind: hll, version: 1, key: string, partition: {"+parts+"}}}")
		if s == nil {
			t.Fatal(problems)
		}
		var params []string
		for _, p := range s.Collections[0].Partition.Parts {
			params = append(params, p.Param)
		}
		if got := strings.Join(params, " "); got != want {
			t.Errorf("got %s; want %s", got, want)
		}
	}
}

func TestAnEditedSettingDamagesTheLock(t *testing.T) {
	const schema = `collections:
  B: {kind: bloom, version: 1, key: string, capacity: 10, error_rate: 1%}
  U: {kind: unique, version: 1, key: uuid, capacity: 10, partition: {day: day}}`
	f := newFolder(t)
	s, problems := f.generate(t, schema)
	if s == nil {
		t.Fatal(problems)
	}
	const fingerprint = "the layout does not have this fingerprint"
	for _, c := range []struct{ old, edited, want string }{
		{"capacity: 10", "capacity: 11", fingerprint},
		{"error_rate: 0.01", "error_rate: 0.02", fingerprint},
		{"error_rate: 0.01", "error_rate: low", "error_rate is not a number"},
		{"hash_bits: 64", "hash_bits: 63", fingerprint},
		{`type: "day"`, `type: "hour"`, fingerprint},
	} {
		f.write(t, s.LockName, strings.Replace(string(s.Lock), c.old, c.edited, 1))
		if _, got := f.load(t, schema); !strings.Contains(got, "the lock is damaged ("+c.want+")") {
			t.Errorf("%s: %s", c.edited, got)
		}
	}
}

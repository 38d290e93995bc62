package schema

import (
	"testing"

	"github.com/shardgen/shardgen/runtime/layout"
)

func TestAnObjectKeepsItsPinAndItsSamplesFollowItsProperties(t *testing.T) {
	f, pins := newFolder(t), map[string]bool{}
	for _, fields := range []string{"age: uint8", "age: uint8, bio: {type: string, max: 9}, id: uuid", "id: uuid, vip: bool"} {
		s, problems := f.generate(t, "records: {User: {fields: {"+fields+"}}}\ncollections: {Users: {kind: object, version: 1, key: string, value: User}}")
		if s == nil {
			t.Fatal(problems)
		}
		c := s.Collections[0]
		pins[c.PinField] = true
		codec, err := layout.NewCodec(&c.Spec.Layout.Value)
		if err != nil || len(c.Samples) != 3 {
			t.Fatalf("%s: %d samples, %v", fields, len(c.Samples), err)
		}
		for _, sample := range c.Samples {
			if _, err := codec.Decode(sample.Bytes); err != nil {
				t.Errorf("%s: %v", fields, err)
			}
		}
	}
	if len(pins) != 1 {
		t.Errorf("the pins are %v; want one", pins)
	}
}

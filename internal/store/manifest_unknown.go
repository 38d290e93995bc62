package store

import (
	"encoding/json"
	"fmt"
	"maps"
	"strconv"
	"strings"
)

// members is a JSON object whose values are left as they were written.
type members map[string]json.RawMessage

// unknownMembers holds what a later release has put in a manifest, at any depth, by the place of the
// object that holds it. The members stay for as long as that object does.
//
// A place must stay the same while the manifest changes. So a generation's place is its tag, whether it
// is current, being left or retired. An element of an array is known by its identifying member if it has
// one, and otherwise by its index.
type unknownMembers map[string]members

// identifiers are the members that tell layouts, fields and tables of labels from their siblings.
var identifiers = []string{"version", "id", "parent"}

// findUnknownMembers returns what the text of a manifest holds beyond the manifest parsed from it.
func findUnknownMembers(text []byte, m *Manifest) (unknownMembers, error) {
	parsed, err := json.Marshal(m)
	if err != nil {
		return nil, err
	}
	unknown := unknownMembers{}
	return unknown, unknown.collect("", text, parsed)
}

// collect compares a stored value with the known part of it. The known part has a fixed depth, which
// bounds the recursion.
func (u unknownMembers) collect(place string, stored, known json.RawMessage) error {
	storedElements := asArray(stored)
	knownElements := asArray(known)
	for i := range min(len(storedElements), len(knownElements)) {
		if err := u.collect(elementPlace(place, i, knownElements[i]), storedElements[i], knownElements[i]); err != nil {
			return err
		}
	}
	object := asObject(known)
	if object == nil {
		return nil
	}
	place = objectPlace(place, object)
	seen := map[string]bool{}
	for name, value := range asObject(stored) {
		folded := foldCase(name)
		if seen[folded] {
			return fmt.Errorf("it spells the member %.60q in two ways", folded)
		}
		seen[folded] = true
		if object[folded] != nil {
			if err := u.collect(place+"."+folded, value, object[folded]); err != nil {
				return err
			}
			continue
		}
		if u[place] == nil {
			u[place] = members{}
		}
		u[place][name] = value
	}
	return nil
}

// with returns the members of both u and other. Where both have members for an object, u's count.
func (u unknownMembers) with(other unknownMembers) unknownMembers {
	all := unknownMembers{}
	maps.Copy(all, other)
	maps.Copy(all, u)
	return all
}

// addTo puts the members back into the text of a manifest, which must go on starting with its head.
func (u unknownMembers) addTo(text []byte, head string) ([]byte, error) {
	whole, err := u.restore("", text)
	if err != nil {
		return nil, err
	}
	rest := asObject(whole)
	delete(rest, "format")
	delete(rest, "stamp")
	restText, err := json.Marshal(rest)
	if err != nil {
		return nil, err
	}
	return append([]byte(head+`",`), restText[len("{"):]...), nil
}

// restore returns a known value with the unknown members of every object in it.
func (u unknownMembers) restore(place string, known json.RawMessage) (_ json.RawMessage, err error) {
	if elements := asArray(known); elements != nil {
		for i, element := range elements {
			elements[i], err = u.restore(elementPlace(place, i, element), element)
			if err != nil {
				return nil, err
			}
		}
		return json.Marshal(elements)
	}
	object := asObject(known)
	if object == nil {
		return known, nil
	}
	place = objectPlace(place, object)
	for name, value := range object {
		object[name], err = u.restore(place+"."+name, value)
		if err != nil {
			return nil, err
		}
	}
	for name, value := range u[place] {
		// A known member that was stored as zero passed for unknown, and may have a value by now.
		if object[foldCase(name)] == nil {
			object[name] = value
		}
	}
	return json.Marshal(object)
}

func objectPlace(place string, object members) string {
	if tag, ok := object["tag"]; ok {
		return "generation " + string(tag)
	}
	return place
}

func elementPlace(place string, index int, element json.RawMessage) string {
	object := asObject(element)
	for _, name := range identifiers {
		if value, ok := object[name]; ok {
			return place + "[" + name + "=" + string(value) + "]"
		}
	}
	return place + "[" + strconv.Itoa(index) + "]"
}

// foldCase returns the spelling that a known member would have. Those are all in lower case, and package
// json takes a name in any case for them.
func foldCase(name string) string { return strings.ToLower(strings.ToUpper(name)) }

// asObject returns nil for any other value than an object.
func asObject(value json.RawMessage) (object members) {
	_ = json.Unmarshal(value, &object)
	return object
}

// asArray returns nil for any other value than an array.
func asArray(value json.RawMessage) (elements []json.RawMessage) {
	_ = json.Unmarshal(value, &elements)
	return elements
}

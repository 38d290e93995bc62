package layout_test

import (
	"reflect"
	"testing"
)

// notInFingerprint gives the reason why each of these members may change under the same fingerprint.
// Every other member that a Layout holds, at any depth, must change the fingerprint.
var notInFingerprint = map[string]string{
	"Layout.Version": "a pin names the version next to the fingerprint",
	"Codebook.Mean":  "the codebook's hash covers it",
	"Codebook.Text":  "the codebook's hash covers it",
	"Part.Name":      "keys hold a part's value and not its name; Merge compares names",
	"Part.Was":       "former names only let Merge follow a rename",
	"Record.Name":    "it names the Go type, and is not stored in entries",
	"Field.Name":     "a field is known by its ID; Merge compares names",
	"Field.Was":      "former names only let Merge follow a rename",
	"Labels.Name":    "it names the Go type, and is not stored in entries",
	"Table.Parent":   "tables are added without a new version; Merge compares them",
	"Table.Labels":   "labels are added without a new version; Merge compares them",
	"Table.Retired":  "a retired code keeps its meaning",
	"Table.Was":      "former labels only let Merge follow a rename",
}

// eachMember calls visit for every member within v, a struct, that does not itself hold structs. It
// enters the first element of a slice of structs, and creates any struct that is missing. It enters a
// struct type only once on each path, so that a type may contain itself.
func eachMember(v reflect.Value, entered map[reflect.Type]bool, visit func(name string, member reflect.Value)) {
	if entered[v.Type()] {
		return
	}
	entered[v.Type()] = true
	defer delete(entered, v.Type())
	for i := range v.NumField() {
		name := v.Type().Name() + "." + v.Type().Field(i).Name
		inner, ok := innerStruct(v.Field(i))
		if ok && !entered[inner.Type()] {
			eachMember(inner, entered, visit)
		} else {
			visit(name, v.Field(i))
		}
	}
}

func innerStruct(v reflect.Value) (reflect.Value, bool) {
	switch {
	case v.Kind() == reflect.Struct:
		return v, true
	case v.Kind() == reflect.Pointer && v.Type().Elem().Kind() == reflect.Struct:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		return v.Elem(), true
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Struct:
		if v.Len() == 0 {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		}
		return v.Index(0), true
	}
	return v, false
}

// change gives v another value.
func change(t *testing.T, v reflect.Value) {
	t.Helper()
	switch {
	case v.CanInt():
		v.SetInt(v.Int() + 1)
	case v.CanUint():
		v.SetUint(v.Uint() + 1)
	case v.CanFloat():
		v.SetFloat(v.Float() + 1)
	case v.Kind() == reflect.Bool:
		v.SetBool(!v.Bool())
	case v.Kind() == reflect.String:
		v.SetString(v.String() + "x")
	case v.Kind() == reflect.Slice:
		v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
	case v.Kind() == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.Zero(v.Type().Key()), reflect.Zero(v.Type().Elem()))
	case v.Kind() == reflect.Pointer:
		change(t, v.Elem())
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			if member := v.Field(i); member.Kind() != reflect.Pointer {
				change(t, member)
			}
		}
	default:
		t.Fatalf("this test cannot change a %s yet", v.Type())
	}
}

func TestEveryMemberIsInTheFingerprintOrExempt(t *testing.T) {
	l := everything()
	seen := map[string]bool{}
	eachMember(reflect.ValueOf(l).Elem(), map[reflect.Type]bool{}, func(name string, member reflect.Value) {
		seen[name] = true
		before := l.Fingerprint()
		change(t, member)
		covered := l.Fingerprint() != before
		exempt := notInFingerprint[name] != ""
		switch {
		case !covered && !exempt:
			t.Errorf("%s does not change the fingerprint; add it to Fingerprint, or to notInFingerprint with the reason", name)
		case covered && exempt:
			t.Errorf("%s changes the fingerprint, but is listed in notInFingerprint", name)
		}
	})
	for name := range notInFingerprint {
		if !seen[name] {
			t.Errorf("notInFingerprint lists %s, which is not a member", name)
		}
	}
}

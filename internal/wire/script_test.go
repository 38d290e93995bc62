package wire

import (
	"strings"
	"testing"
	"testing/fstest"
)

func luaFiles(files map[string]string) fstest.MapFS {
	folder := fstest.MapFS{}
	for name, text := range files {
		folder["lua/"+name+".lua"] = &fstest.MapFile{Data: []byte(text)}
	}
	return folder
}

func TestModulesArePutInPlace(t *testing.T) {
	library := Library{
		luaFiles(map[string]string{"sum": "-- Unlike require('absent').\nreturn require('two') + 1\n"}),
		luaFiles(map[string]string{"lib/two": "  -- Two.\nreturn 2 * require('one')", "lib/one": "return 1"}),
	}
	const want = "return assert((function()\nreturn 2 * assert((function()\nreturn 1\nend)())\nend)()) + 1\n"
	if got := library.Script("sum").source; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAMissingModuleIsNamed(t *testing.T) {
	defer func() {
		if message, _ := recover().(string); !strings.Contains(message, "lua/lib/absent.lua") {
			t.Errorf("got the panic %q", message)
		}
	}()
	Library{luaFiles(map[string]string{"script": "return require('absent')"})}.Script("script")
}

// Package rival holds the benchmark's records as other codecs declare them.
package rival

//go:generate go tool msgp -io=false -tests=false
//go:generate sh -c "protoc --plugin=protoc-gen-go=$DOLLAR(go tool -n protoc-gen-go) --go_out=. --go_opt=paths=source_relative site.proto package.proto"

// A tuple has no field names, which is msgp's fastest form.
//msgp:tuple Site

// Site is the record for msgp and encoding/json.
type Site struct {
	Country    uint8   `json:"country"`
	Population uint32  `json:"population"`
	Lat        float64 `json:"lat"`
	Lon        float64 `json:"lon"`
	Capital    bool    `json:"capital"`
}

package layout

import (
	"fmt"
	"net/netip"
)

// ipCoder stores the bytes of an IP address as variable bytes.
type ipCoder struct{ bytesCoder }

func (ipCoder) validate(f *Field) error { return validateWidth(f, 0, 0) }

func isAddress(length int) bool { return length == 0 || length == 4 || length == 16 }

func (ipCoder) appendVariable(f *codecField, dst []byte, v *Value) ([]byte, error) {
	if !isAddress(len(v.Bytes)) {
		return nil, OutOfRange(f.path, fmt.Sprintf("a length of %d bytes", len(v.Bytes)), "0, 4 or 16")
	}
	return f.appendData(dst, v.Bytes), nil
}

func (ipCoder) cutVariable(f *codecField, src []byte, v *Value) ([]byte, error) {
	data, rest, ok := f.cutData(src)
	v.Bytes = string(data)
	return rest, f.validIf(ok && isAddress(len(data)))
}

func (ipCoder) extent(*Field) extent { return dataExtent(16) }

func (ipCoder) format(_ *codecField, v *Value, _ uint64) string {
	address, ok := netip.AddrFromSlice([]byte(v.Bytes))
	if !ok {
		return ""
	}
	return address.String()
}

func (ipCoder) parse(_ *codecField, text string, _ uint64) (Value, error) {
	address, err := netip.ParseAddr(text)
	if err != nil || address.Zone() != "" {
		return Value{}, fmt.Errorf("%.60q is not an IP address like 192.0.2.1 or 2001:db8::1, with no port or zone", text)
	}
	return Value{Bytes: string(address.AsSlice())}, nil
}

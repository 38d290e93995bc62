package layout

// Skip passes over a valid variable field that is present, at the start of src, and that does not run to the end of its
// record. It checks only that all of the field is there.
func (f *Field) Skip(src []byte) (rest []byte, ok bool) { return coders[f.Type].skip(f, src) }

// HasLength reports whether a valid variable field is stored after its length in bytes. Any other shows where it ends.
func (f *Field) HasLength() bool { return f.extent().length > 0 }

// skip passes over a record that lies inside another.
func (r *Record) skip(src []byte) (rest []byte, ok bool) {
	size := r.Size()
	if len(src) < size {
		return nil, false
	}
	rest = src[size:]
	for i := range r.Fields {
		f := &r.Fields[i]
		if !f.Variable() || f.Optional && GetBits(src, f.Offset, 1) == 0 {
			continue
		}
		rest, ok = f.Skip(rest)
		if !ok {
			return nil, false
		}
	}
	return rest, true
}

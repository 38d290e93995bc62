package main

import (
	"encoding/hex"

	"github.com/shardgen/shardgen/bench/rival"
	"github.com/shardgen/shardgen/examples/packages/debian"
	"github.com/shardgen/shardgen/examples/packages/index"
	"github.com/shardgen/shardgen/runtime/shard"
)

func toProto(d index.Document) (*rival.ProtoPackage, error) {
	p := d.Package
	md5, err := hex.DecodeString(p.Md5)
	m := &rival.ProtoPackage{
		Version: p.Version, Architecture: uint32(p.Architecture), Section: p.Section, Priority: uint32(p.Priority),
		Summary: p.Summary, Homepage: pointer(p.Homepage), Md5: md5, Tags: p.Tags,
		Download: p.Size.Download, InstalledKib: pointer(p.Size.InstalledKib),
	}
	for _, d := range p.Depends {
		m.Depends = append(m.Depends, &rival.ProtoDependency{Name: d.Name, Op: uint32(d.Op), Version: d.Version})
	}
	return m, err
}

func fromProto(m *rival.ProtoPackage) (debian.Package, error) {
	p := debian.Package{
		Version: m.Version, Architecture: debian.Architecture(m.Architecture), Section: m.Section, Priority: debian.Priority(m.Priority),
		Summary: m.Summary, Homepage: optional(m.Homepage), Md5: hex.EncodeToString(m.Md5), Tags: m.Tags,
		Size: debian.Size{Download: m.Download, InstalledKib: optional(m.InstalledKib)},
	}
	for _, d := range m.Depends {
		p.Depends = append(p.Depends, debian.Dependency{Name: d.Name, Op: debian.Operator(d.Op), Version: d.Version})
	}
	return p, nil
}

func pointer[T any](o shard.Optional[T]) *T {
	if !o.Valid {
		return nil
	}
	return &o.Value
}

func optional[T any](p *T) shard.Optional[T] {
	if p == nil {
		return shard.Optional[T]{}
	}
	return shard.Some(*p)
}

package main

import (
	"github.com/shardgen/shardgen/examples/packages/debian"
	"github.com/shardgen/shardgen/examples/packages/index"
)

const (
	// packageSchema is found from the benchmark's folder.
	packageSchema   = "../examples/packages/debian/debian.yaml"
	packageCapacity = 65_000

	// lessonSize is the most packages that a codebook or a dictionary is trained on.
	lessonSize = 10_000
)

// A corpus is Debian's packages, in a random order that is the same in every run. A package's id is its index.
type corpus []index.Document

func readCorpus(c config) (corpus, error) {
	const enoughToTrain = 200
	all, err := index.Read(c.packages)
	if err != nil {
		return nil, err
	}
	seeded().Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return corpus(all).first(max(enoughToTrain, c.scaled(packageCapacity))), nil
}

func (p corpus) first(n int) corpus { return p[:min(n, len(p))] }

func (p corpus) last(n int) corpus { return p[max(0, len(p)-n):] }

// lesson is the packages to train on.
func (p corpus) lesson() corpus { return p.first(lessonSize) }

func (p corpus) name(id uint32) string { return p[id].Name }

func (p corpus) key(id uint32) string { return "pkg:" + p[id].Name }

func (p corpus) dataset() dataset[debian.Package] {
	r := seeded()
	return dataset[debian.Package]{
		size:  len(p),
		id:    denseID,
		value: func(id uint32) debian.Package { return withNilLists(p[id].Package) },
		probe: func() uint32 { return uint32(r.IntN(len(p))) },
	}
}

// withNilLists gives a package the form in which shardgen decodes it.
func withNilLists(p debian.Package) debian.Package {
	if len(p.Depends) == 0 {
		p.Depends = nil
	}
	if len(p.Tags) == 0 {
		p.Tags = nil
	}
	return p
}

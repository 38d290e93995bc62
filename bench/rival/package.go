package rival

// Package is one of Debian's packages for encoding/json. Its name is in its Redis key.
type Package struct {
	Version      string       `json:"version"`
	Architecture string       `json:"architecture"`
	Section      string       `json:"section"`
	Priority     string       `json:"priority"`
	Summary      string       `json:"summary"`
	Homepage     *string      `json:"homepage"`
	Size         Size         `json:"size"`
	MD5          string       `json:"md5"`
	Depends      []Dependency `json:"depends,omitempty"`
	Tags         []string     `json:"tags"`
}

// Size is a part of a [Package].
type Size struct {
	Download     uint64  `json:"download"`
	InstalledKiB *uint64 `json:"installed_kib,omitempty"`
}

// Dependency is a part of a [Package].
type Dependency struct {
	Name    string `json:"name"`
	Op      string `json:"op,omitempty"`
	Version string `json:"version,omitempty"`
}

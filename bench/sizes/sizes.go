package sizes

//go:generate go tool shardgen generate sizes.yaml

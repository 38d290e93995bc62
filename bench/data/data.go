package data

//go:generate go tool shardgen generate data.yaml

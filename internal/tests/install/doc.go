// Package install has only tests. They publish this checkout as a module zip and as a git repository,
// and follow the README and the tutorial in a new module, as a newcomer would.
//
// The newcomer has a module cache of their own, filled from the user's through a file:// proxy, so
// nothing of the made-up release stays behind. The build cache knows a package by its folder, so
// commands that compile take each library from the user's copy of the same version. Only the release
// is then compiled, and once for both ways to get it. Those two ways take SHARDGEN_SLOW_TESTS=1; packing
// the module and using it from a clone are always tested.
package install

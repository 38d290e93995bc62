// Package install has only tests. They publish this checkout as a module zip and as a git repository,
// and follow the README in a new module, as a newcomer would.
//
// The newcomer has a module cache of their own, filled from the user's through a file:// proxy, so
// nothing of the made-up release stays behind. Builds use -trimpath, which lets the user's build cache
// serve every run after the first.
package install

// Package golden tests the generator from the outside. Each folder below it is one case:
//
//   - ok/NAME holds a schema, its lock and its output. It is a package of this module, which the
//     pattern ./... leaves out to save time. A slow test vets it and runs its tests, and CI lints it.
//   - errors/NAME holds a schema, perhaps a lock, and the exact report in errors.txt.
//
// To add a case, write NAME/NAME.yaml. To accept new output, run this and read the diff:
//
//	go test ./golden -run TestCases -update
//
// The flag never drops a lock: a case keeps its history, as an application's schema does.
package golden

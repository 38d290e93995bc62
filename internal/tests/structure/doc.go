// Package structure has only tests. They read the source, and hold it to the rules that let it grow:
//
//   - Every table of kinds or of field types has a row for each.
//   - Nothing outside those tables compares a kind with a constant, and no switch on kinds or field types
//     has a default.
//   - Lua is in files, and each script names its arguments before it uses them.
package structure

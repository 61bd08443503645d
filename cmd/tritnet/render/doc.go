// Package render writes result tables for a terminal, and as Markdown, CSV and JSON.
//
// In every format a user's text stays text: it cannot move the cursor, become a formula or add markup.
package render

package chat

import "chat2048/engine"

// These two characters, Unicode's first-strong isolate and its end, enclose text that a player wrote,
// unless it has only left-to-right letters, digits and spaces. They stop right-to-left text from reordering
// the rest of the line. An adapter must not let anything between them become a link, a mention or a command.
const (
	PlayerTextStart = "\u2068"
	PlayerTextEnd   = "\u2069"
)

// MentionMark marks the place in a view's text where [View.Mention] goes.
const MentionMark = "\ufffc"

// A View is a message, in no platform's format. Every string is plain text, which the
// adapter escapes. From the top it shows Title, then Grid or File, then Text and Buttons.
// A platform may put the file elsewhere.
type View struct {
	// Title is one line, shown in bold. It may be empty.
	Title string
	// Grid is shown in a fixed-width block. It may be empty.
	Grid string
	// Tiles, if set, is the board in Grid. An adapter that has an emoji for each of its tiles shows the emoji in place of
	// Grid.
	Tiles *engine.Board
	// Text may have many lines. With a File, Title and Text together stay under 1,000 characters.
	Text string
	File *File
	// Buttons has at most five rows, each of at most three buttons.
	Buttons [][]Button
	// Arrows asks for the four arrow reactions on the message.
	Arrows bool
	// Private shows the message to the player alone. Only [Interaction.Send] reads it.
	Private bool
	// ReplyTo is the [Event.Source] that a new message answers. The message is sent even if the source was deleted.
	ReplyTo MessageID
	// Mention, if set, is the user who is mentioned where Text has [MentionMark].
	Mention *User
	// Notify lets a new message make a sound, for the user in Mention or in a private chat. Other messages are silent.
	Notify bool
	// Language is the IETF tag of the view's language.
	Language string
	// Key is the same for each attempt to send one message, and at most 25 bytes.
	// A platform may use it to drop a repeat.
	Key string
}

// A Draft is a view whose picture is still to be drawn. Drawing is slow, so it is not done in a transaction.
type Draft struct {
	View
	// Picture, if set, draws the view's File.
	Picture func() *File
}

// A File is a message's one attachment.
type File struct {
	Kind FileKind
	// Name has the extension that fits Data.
	Name string
	// Data must not be changed.
	Data []byte
	// Description is a picture's alt text, of at most 1,000 characters.
	Description string
}

// A FileKind says how a file is shown.
type FileKind uint8

// The kinds of file.
const (
	Picture   FileKind = iota // a PNG
	Animation                 // a GIF
	Document
)

// MediaType returns the MIME type. A document gets a type that a browser saves and never runs.
func (k FileKind) MediaType() string {
	return [...]string{Picture: "image/png", Animation: "image/gif", Document: "application/octet-stream"}[k]
}

// A Button has a label, and either Data or a URL.
type Button struct {
	// Emoji is one emoji that is shown before Label. Either field may be empty.
	Emoji string
	Label string
	// Data is at most 64 bytes, and unique within its message.
	Data  string
	URL   string
	Style ButtonStyle
	// OpensApp says that URL is the app's address, which the platform should open inside its own client.
	OpensApp bool
	// Line, if set, is the number of the line in the view's text that the button is about, counting from 1. The app shows
	// that line and the button as one row.
	Line int
	// Cancels marks the button that closes a question, which the Escape key presses where there is one.
	Cancels bool
	// Filler marks a button that only holds a place in its row. It is disabled where that is possible.
	Filler bool
}

// A ButtonStyle is how much a button stands out.
type ButtonStyle uint8

// The styles of button.
const (
	Plain ButtonStyle = iota
	Primary
	Success
	Danger
)

// Name returns the style's name in lower case, or "" for Plain.
func (s ButtonStyle) Name() string {
	return [...]string{Primary: "primary", Success: "success", Danger: "danger"}[s]
}

// Arrow returns a direction's emoji, with its variation selector.
func Arrow(d engine.Direction) string {
	return [...]string{engine.Left: "⬅️", engine.Right: "➡️", engine.Up: "⬆️", engine.Down: "⬇️"}[d]
}

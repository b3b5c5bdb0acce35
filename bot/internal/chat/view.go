package chat

import "chat2048/engine"

// Text that a player wrote stands between these two, Unicode's first-strong isolate and its end,
// unless it is made of left-to-right letters, digits and spaces alone. They keep its direction
// to itself, and an adapter lets nothing between them become a link, a mention or a command.
const (
	PlayerTextStart = "\u2068"
	PlayerTextEnd   = "\u2069"
)

// MentionMark stands in a view's text for its mention. Where a platform needs a name for that, it is the user's Name.
const MentionMark = "\ufffc"

// A View is a message, in no platform's format. Every string is plain text, which the
// adapter escapes. From the top it shows Title, Grid or Picture, Text, and Buttons;
// a platform that puts a picture elsewhere may do so.
type View struct {
	// Title is one line, shown in bold. It may be empty.
	Title string
	// Grid is shown in a fixed-width block. It may be empty.
	Grid string
	// Tiles, if set, is the board in Grid. An adapter that has an emoji for each of
	// its tiles shows those in place of Grid.
	Tiles *engine.Board
	// Text may have many lines. With a File, Title and Text together stay under 1,000 characters.
	Text string
	File *File
	// Buttons has at most five rows, of at most three.
	Buttons [][]Button
	// Arrows asks for the four arrow reactions on the message.
	Arrows bool
	// Private shows the message to the player alone. Only [Interaction.Send] reads it.
	Private bool
	// ReplyTo is the [Event.Source] that a new message answers. It is sent all the same if that is gone.
	ReplyTo MessageID
	// Mention, if set, is the user who is mentioned where Text has [MentionMark].
	Mention *User
	// Notify lets a new message make a sound: for the user in Mention, or in a private chat. No other does.
	Notify bool
	// Language is the tag of the language that it is in.
	Language string
	// Key is the same for each attempt to send one message, and at most 25 bytes.
	// A platform may use it to drop a repeat.
	Key string
}

// A File is a message's one attachment.
type File struct {
	Kind FileKind
	// Name has the extension that fits Data.
	Name string
	// Data must not be changed.
	Data []byte
	// Description reads a picture out, in at most 1,000 characters.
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

// A Button has a label, and either Data or a URL.
type Button struct {
	// Emoji is one emoji that stands before Label. Either may be empty.
	Emoji string
	Label string
	// Data is at most 64 bytes, and unique within its message.
	Data  string
	URL   string
	Style ButtonStyle
	// OpensApp says that URL is the app's, which the platform is to open within its client.
	OpensApp bool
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

// Arrow returns a direction's emoji, with its variation selector.
func Arrow(d engine.Direction) string {
	return [...]string{engine.Left: "⬅️", engine.Right: "➡️", engine.Up: "⬆️", engine.Down: "⬇️"}[d]
}

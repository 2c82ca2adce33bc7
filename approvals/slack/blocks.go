package slack

import (
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/slack-go/slack"

	"github.com/remit/remit/internal/display"
)

// Slack's limits, with texts in UTF-16 units.
const (
	maxBlocks  = 50
	maxSection = 3000
	maxLabel   = 75
	maxOptions = 10
	// maxMessage is Remit's own bound on all the text of a message.
	maxMessage = 12000
)

// layout collects a message's blocks. All its text is plain, so nothing in it can be a mention, a link or markup.
type layout struct {
	blocks []slack.Block
	length int
	// cut is set once something could not be shown whole.
	cut bool
}

func plain(text string) *slack.TextBlockObject {
	return &slack.TextBlockObject{Type: slack.PlainTextType, Text: text, Emoji: new(false)}
}

func length(text string) int { return len(utf16.Encode([]rune(text))) }

// fits reports whether Slack can show all of the message.
func (l *layout) fits() bool { return !l.cut && len(l.blocks) <= maxBlocks && l.length <= maxMessage }

// say adds a section. Each line stays one line, whatever it holds, and empty ones are left out.
func (l *layout) say(lines ...string) { l.sayBeside(nil, "", lines...) }

// sayBeside is [layout.say] with a control beside the text.
func (l *layout) sayBeside(control slack.BlockElement, blockID string, lines ...string) {
	var shown []string
	for _, line := range lines {
		if line != "" {
			shown = append(shown, display.Prose(line))
		}
	}
	if len(shown) == 0 {
		return
	}
	text := strings.Join(shown, "\n")
	l.length += length(text)
	l.cut = l.cut || length(text) > maxSection
	section := slack.NewSectionBlock(plain(text), nil, nil, slack.SectionBlockOptionBlockID(blockID))
	if control != nil {
		section.Accessory = slack.NewAccessory(control)
	}
	l.blocks = append(l.blocks, section)
}

// quote adds someone's text under a caption. A bar marks each of its lines, so that none can pass for Remit's own.
func (l *layout) quote(caption, text string) { l.say(append([]string{caption}, quoted(text)...)...) }

func quoted(text string) (lines []string) {
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\r\n", "\n"), "\n") {
		lines = append(lines, "│ "+line)
	}
	return lines
}

// controls adds a row of buttons or options.
func (l *layout) controls(blockID string, elements ...slack.BlockElement) {
	l.blocks = append(l.blocks, slack.NewActionBlock(blockID, elements...))
}

func (l *layout) option(value, label string) *slack.OptionBlockObject {
	label = display.Visible(label)
	l.cut = l.cut || length(label) > maxLabel
	return slack.NewOptionBlockObject(value, plain(label), nil)
}

// content gives the message. Its notice is Remit's own words, since Slack parses that text.
func (l *layout) content(notice string) slack.MsgOption {
	return slack.MsgOptionCompose(slack.MsgOptionText(notice, true), slack.MsgOptionBlocks(slices.Clip(l.blocks)...),
		slack.MsgOptionDisableLinkUnfurl(), slack.MsgOptionDisableMediaUnfurl())
}

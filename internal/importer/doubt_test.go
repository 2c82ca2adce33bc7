package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/remit/remit/grants/catalog"
)

// needing is [listed] for a tool that requires the arguments which have a star before them.
func needing(name, properties string, more ...string) string {
	var required []string
	for _, starred := range strings.Split(properties, "*")[1:] {
		argument, _, _ := strings.Cut(starred, ":")
		required = append(required, argument)
	}
	entry := listed(name, strings.ReplaceAll(properties, "*", ""), more...)
	return strings.Replace(entry, "type: object,", fmt.Sprintf("type: object, required: [%s],", strings.Join(required, ", ")), 1)
}

func saying(description string) string { return fmt.Sprintf("description: %q", description) }

const additive = "annotations: {destructiveHint: false}"

func wantEffectsOf(t *testing.T, effect string, tools ...string) {
	t.Helper()
	for _, tool := range tools {
		c := drafted(t, listingOf(t, tool), "")
		want(t, tool, c.effect(c.Tools[0].Name), effect)
	}
}

func TestWhatCannotBeUndoneIsNoPlainWrite(t *testing.T) {
	wantEffectsOf(t, "destructive?",
		needing("transfer_repo", "*repo: {}, *new_owner: {}", additive), needing("change_owner", "*id: {}"),
		needing("share_folder", "*id: {}, *email: {}"), needing("add_collaborator", "*user: {}"), needing("set_visibility", "*id: {}"),
		needing("merge_pull_request", "*number: {}"), needing("create_and_publish_post", "*title: {}"), needing("pay_bill", "*id: {}"),
		needing("write_query", "*query: {}"), needing("run_job", "*id: {}"), needing("start_process", "*command: {}"),
		needing("create_view", "*name: {}, *definition: {description: The SELECT statement.}"),
		needing("write_note", "*title: {}, *content: {}"), needing("save_memory", "*key: {}"), needing("set", "*key: {}, *value: {}"),
		needing("create_workbook", "*filepath: {}"), needing("copy_document", "*source_filename: {}, destination_filename: {}"),
		needing("convert_to_pdf", "*filename: {}"), needing("add_chart", "*id: {}, output: {description: Path of the image.}"),
		needing("add_rows", "*id: {}", saying("Adds rows. This replaces any existing rows.")),
		needing("add_rows", "*id: {}, overwrite: {type: boolean, default: true}"),
		needing("add_rows", "*id: {}, if_exists: {enum: [fail, replace], default: replace}"))
}

func TestAWriteThatMayBeMoreIsMarked(t *testing.T) {
	wantEffectsOf(t, "write?",
		needing("frobnicate", "*id: {}", additive), needing("approve_claim", "*id: {}"), needing("restart_worker", "*id: {}"),
		needing("update_page", "*id: {}, *content: {}"), needing("update_repo", "*id: {}, private: {type: boolean}"),
		needing("update_rows", "*table: {}, filter: {type: object}"), needing("add_member", "*user: {}"),
		needing("scrub_comment", "*id: {}"), needing("edit_block", "*path: {}"), needing("create_diagram", "*path: {}"),
		needing("copy_range", "*id: {}, *target_cell: {}"), needing("modify_task", "*filter: {}"),
		needing("send_keys", "*pane_id: {}, *text: {}"), needing("set_active_board", "*board_id: {}"),
		needing("edit_note", "*id: {}, *operation: {enum: [append, splice]}"),
		needing("move_card", "*id: {}", saying("Moves a card and removes its labels.")),
		needing("get_chart", "*id: {}", saying("Gets a chart and saves it to a file.")))
}

func TestAPlainWriteIsNotMarked(t *testing.T) {
	wantEffectsOf(t, "write",
		needing("create_merge_request", "*title: {}"), needing("add_comment", "*issue_id: {}, *body: {}"), needing("create_directory", "*path: {}"),
		needing("update_task", "*id: {}, title: {}"), needing("add_paragraph", "*filename: {}, *text: {}"), needing("complete_task", "*id: {}"),
		needing("create_worksheet", "*filepath: {}, *sheet_name: {}"), needing("star_message", "*id: {}", saying("Stars a message.")),
		needing("append_note", "*id: {}, *text: {}", saying("Appends text without overwriting what is there.")))
}

func TestAReadIsUnmarkedOnlyWhenNothingSpeaksAgainstIt(t *testing.T) {
	wantEffectsOf(t, "read", needing("read_file", "*path: {}"), needing("search_notes", "*query: {}", saying("Searches the SQLite index.")),
		needing("get_country", "*code: {}"), needing("check_status", "", saying("Returns the status.")), needing("get_page", "*id: {description: The id from the page URL.}"))
	wantEffectsOf(t, "read?", needing("check_item", "*id: {}"), needing("sort_list", "*id: {}"), needing("read_query", "*query: {}", readOnly, saying("Runs SQL.")),
		needing("search_reindex", "", saying("Rebuilds the index.")),
		needing("get_message", "*id: {}", saying("Gets a message. Marks it as read.")), needing("get_session", "", saying("Gets the session, creating one if needed.")))
	wantEffectsOf(t, "fetch?", needing("read_pdf", "*source: {description: A path or a URL.}"), needing("get_certificate", "*host: {}", readOnly))
	wantEffectsOf(t, "destructive?", needing("query", "*query: {}"), needing("read_query", "*query: {}", saying("Execute a SELECT.")),
		needing("screenshot", "*path: {}", readOnly), needing("get_report", "*output_file: {}"))
}

func TestWhatPicksAThingIsNoContent(t *testing.T) {
	for tool, roles := range map[string]string{
		needing("create_repository", "*name: {}, description: {}"):     "description=content name=target:repo",
		needing("create_task", "*name: {}"):                            "name=content",
		needing("rename_sheet", "*old_name: {}, *new_name: {}"):        "new_name=target:sheet old_name=target:sheet",
		needing("read_note", "*title: {}"):                             "title=target:note",
		needing("append_note", "*title: {}, *text: {}"):                "text=content title=target:note?",
		needing("delete_events", "*calendar_id: {}, start: {}"):        "calendar_id=target:calendar start=target?",
		needing("update_rows", "*table: {}, filter: {type: object}"):   "filter=target? table=target:table",
		needing("get_board", "*idOrTitle: {}"):                         "idOrTitle=target:board",
		needing("get_chart", "*id: {}, save_to: {}"):                   "id=target:chart save_to=forbidden?",
		needing("add_text", "*id: {}, font_size: {type: number}"):      "font_size=content id=target:text",
		needing("add_slide", "*id: {}, icon: {description: Its URL.}"): "icon=content? id=target:slide",
		needing("get_logs", "clear: {type: boolean}", readOnly):        "clear=forbidden?",
		needing("list_records", "*baseId: {}"):                         "baseId=target:base",
	} {
		c := drafted(t, listingOf(t, tool), "")
		want(t, tool, c.roles(c.Tools[0].Name), roles)
	}
}

func TestAPlaceIsNeverOptional(t *testing.T) {
	c := drafted(t, listingOf(t, needing("send_message", "*channel_id: {}, thread_id: {}"), needing("create_task", "list_id: {}, assignee: {}"),
		needing("create_table", "*document_id: {}, tab_id: {}"), needing("update_item", "*table: {}, category_id: {}, row_id: {}")), "")
	for _, tool := range c.Tools {
		for _, a := range tool.Args {
			want(t, tool.Name+" "+a.Path+" is optional", a.Optional, a.Path == "assignee")
		}
	}
}

func TestOneThingHasOneKind(t *testing.T) {
	for kind, tools := range map[string][]string{
		"repo":  {needing("create_repository", "*name: {}"), needing("get_repo", "*repo: {}"), needing("star", "*repository: {}"), needing("fork", "*repo_name: {}")},
		"table": {needing("drop_table", "*name: {}"), needing("get_table_stats", "*name: {}"), needing("count", "*tableName: {}"), needing("copy", "*source_table: {}")},
		"story": {needing("get_story", "*storyPublicId: {}"), needing("list_story_comments", "*id: {}"), needing("link", "*blocking_story_id: {}"), needing("star", "*idStory: {}")},
	} {
		for _, tool := range drafted(t, listingOf(t, tools...), "").Tools {
			want(t, tool.Name, tool.Args[0].KindName, kind)
		}
	}
}

func TestANameAndAnIDKeepTheirOwnKinds(t *testing.T) {
	c := drafted(t, listingOf(t, needing("get_room", "*room_id: {}"), needing("create_room", "*name: {}")), "")
	want(t, "the kinds", c.roles("get_room")+" "+c.roles("create_room"), "room_id=target:room name=target:room_name")
}

func TestOwnersAndRepositoriesIgnoreCase(t *testing.T) {
	kinds := drafted(t, listingOf(t, inRepo("get_file", "ref: {}")), "").Files[0].Kinds
	for name, k := range kinds {
		want(t, name+" ignores case", k.Case == catalog.CaseInsensitive, name == "owner" || name == "repo")
	}
}

func TestAReadWithAFlagForAnAddressIsAFetch(t *testing.T) {
	wantEffectsOf(t, "fetch?", needing("read_page", "*source: {}, from_url: {type: boolean}"))
}

func TestWhatMayWidenAReadOrPickWhatIsLostIsMarked(t *testing.T) {
	for argument, tool := range map[string]string{
		"follow_symlinks": needing("list_notes", "*path: {}, follow_symlinks: {type: boolean}"),
		"engine":          needing("get_advice", "engine: {enum: [rules, hosted]}"),
		"schema":          needing("search_things", "schema: {type: string, description: Filter to one schema}"),
		"steps":           needing("get_report", "*report_id: {}, *steps: {type: array, items: {type: object, properties: {text: {type: string}}}}"),
		"match_text":      needing("delete_paragraph", "*path: {}, match_text: {type: string}"),
	} {
		c := drafted(t, listingOf(t, tool), "")
		if c.mark(c.Tools[0].Name, argument) == "" {
			t.Errorf("%s is not marked in %s", argument, c.roles(c.Tools[0].Name))
		}
	}
}

# Microsoft's Playwright server, in a browser that starts signed in to nothing.
upstream:
  command: [npx, -y, "@playwright/mcp@0.0.88", --headless, --isolated, --no-webmcp]
  env: [PLAYWRIGHT_MCP_BROWSER, PLAYWRIGHT_MCP_EXECUTABLE_PATH]
programs: ["@playwright/mcp", playwright-mcp, mcr.microsoft.com/playwright/mcp, mcp/playwright]
# Any other browser may be signed in, and its pages private.
public_if:
  with: [--isolated]
  without: [--storage-state, --user-data-dir, --extension, --cdp-endpoint, --endpoint, --config, --init-page, --secrets]
left_out:
  it runs any code in the server's own process: [browser_run_code_unsafe, browser_run_code]
# No request can name a page's elements, so a grant bounds where the browser is sent and how often it acts.
content: [element, target, ref, startElement, startTarget, endElement, endTarget, fields, values, key, text, textGone, regex, data,
  submit, slowly, doubleClick, button, modifiers, accept, promptText, action, index, isolatedContext, width, height, format,
  colorScheme, reducedMotion, forcedColors, contrast, media]
arguments:
  filename: {role: forbidden} # It would write over any file in the server's folder.
  paths: {role: target, kind: path, optional: true, below: all}
drafted: [all, boxes, depth, filter, fullPage, level, maxResults, omitBackground, part, scale, static, time, type, url]
shared:
  - &page {audience: public, sends_text: false}
  - &onPage {needs: [browser_snapshot]}
  - &inForm {needs: [browser_snapshot, browser_click]}
tools:
  read:
    browser_snapshot: {<<: *page, description: "Read the open page, with a reference for each element. Leave filename out."}
    browser_find: {<<: *page, description: Find text in the open page. Leave filename out.}
    browser_take_screenshot: {<<: *page, description: Take a picture of the open page. Leave filename out.}
    browser_wait_for: {<<: *page, description: "Wait for some time, or until text appears or goes."}
    # These can show the tokens and cookies of a session.
    browser_console_messages: Read the page's console. Leave filename out.
    browser_network_requests: List the requests that the page has made. Leave filename out.
    browser_network_request: Read the headers and body of one request. Leave filename out.
  fetch:
    browser_navigate: {description: Open a URL in the browser., needs: [browser_snapshot, browser_wait_for, browser_close]}
    browser_navigate_back: {<<: *onPage, description: Go back to the page before.}
    browser_tabs:
      description: List, select or close tabs, or open a URL in a new one.
      arguments: {url: {role: target, kind: url, optional: true}}
  write:
    browser_click: {<<: *onPage, description: "Click an element, which may follow a link or send a form."}
    browser_hover: {<<: *onPage, description: Move the pointer over an element.}
    browser_drag: {<<: *onPage, description: Drag one element onto another.}
    browser_press_key: {<<: *onPage, description: Press a key.}
    browser_handle_dialog: Accept or dismiss the page's dialog.
    browser_type: {description: Type into a field., needs: [browser_snapshot, browser_click, browser_fill_form]}
    browser_fill_form: {description: Fill in the fields of a form., needs: [browser_snapshot, browser_click, browser_type, browser_select_option]}
    browser_select_option: {<<: *inForm, description: Choose in a drop-down list.}
    browser_file_upload: {<<: *inForm, description: Give files from the disk to the page's file chooser.}
    browser_drop: {<<: *onPage, description: Drop data or files from the disk onto an element.}
    browser_resize: {description: Resize the browser's window., audience: user}
    browser_emulate_media: {description: "Show the page as for print, dark mode and the like.", audience: user}
    browser_close: {description: Close the browser., audience: user}
  destructive:
    browser_evaluate:
      description: Run JavaScript in the page, which can then do all that the site allows and reach any other.
      arguments: {function: {role: target}}
service: the browser
phrases:
  browser_snapshot: read the open page
  browser_navigate: open {url}
  browser_file_upload: ["upload {paths} to the open page", "upload files to the open page"]
  browser_type: type into a field {how often}, and perhaps send its form
  browser_press_key: press a key {how often}, which may send a form
  browser_close: close the window
  browser_resize: resize the window

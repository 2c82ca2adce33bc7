audience: user
tools:
  - name: read_file
    effect: read
    input_schema: &takesPath {type: object, required: [path]}
    arguments: {path: &path {role: target, kind: path}}
  - name: grep
    effect: read
    input_schema: *takesPath
    arguments: {path: {role: target, kind: path, below: all}}
  - name: find_files
    effect: read
    audience: public
    sends_text: false
    yields: {path: [{pattern: "^(/.+)$", by: [$]}]}
  - name: make_folder
    effect: write
    input_schema: *takesPath
    arguments: {path: {role: target, kind: path, below: nothing, creates: true}}
  - name: write_file
    effect: destructive
    needs: [make_folder]
    input_schema: *takesPath
    arguments: {path: {role: target, kind: path, creates: true}}
  - name: delete_file
    effect: destructive
    input_schema: *takesPath
    arguments: {path: *path}

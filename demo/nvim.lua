-- An input method for Neovim 0.12, on `predictor lsp`. Try it with `nvim -S demo/nvim.lua notes.md`,
-- or copy it into your plugin folder. It only forwards keys and draws; docs/editors.md has the rest.

local command = vim.g.predictor_command or { "predictor", "lsp" }
local filetypes = vim.g.predictor_filetypes or {
  "", "text", "markdown", "gitcommit", "mail",
  -- In these the server converts only comments and strings.
  "c", "cpp", "cs", "go", "java", "javascript", "javascriptreact", "kotlin", "lua", "php", "python",
  "ruby", "rust", "sh", "sql", "swift", "toml", "typescript", "typescriptreact",
}

local MODES = { "auto", "chinese", "english" }
local UNHANDLED = { handled = false, erase = 0, commit = "" }
local LOOKS = { doubtful = "DiagnosticWarn", focus = "Visual" } -- of words in the preedit
local OWN, PASSED = "<Plug>(predictor-own)", "<Plug>(predictor-passed)"
local PATIENCE_MS = 5000 -- how long a key waits for the server, which may be still starting

-- Neovim's keys, and the server's names for them.
local KEYS = {
  ["<CR>"] = "enter", ["<BS>"] = "backspace", ["<Tab>"] = "tab", ["<S-Tab>"] = "s-tab",
  ["<Right>"] = "right", ["<C-Right>"] = "c-right", ["<M-f>"] = "m-f", ["<F8>"] = "f8",
  ["<F9>"] = "f9", ["<C-.>"] = "c-.",
  ["<C-n>"] = "next", ["<C-p>"] = "previous", ["<C-e>"] = "dismiss", ["<C-^>"] = "switch",
  ["<C-c>"] = "c-c", -- unmapped, it would drop the keys that wait before it
}
for code = 32, 126 do
  KEYS[vim.fn.keytrans(string.char(code))] = string.char(code)
end
for digit = 1, 9 do
  KEYS["<M-" .. digit .. ">"] = "m-" .. digit
end
-- These are mapped only while there is a preedit, so that your own mappings of them still work.
local PREEDIT_KEYS = {
  ["<Esc>"] = "escape", ["<Del>"] = "delete", ["<Left>"] = "left", ["<C-Left>"] = "c-left",
  ["<M-b>"] = "m-b", ["<Up>"] = "up", ["<Down>"] = "down", ["<Home>"] = "home", ["<End>"] = "end",
  ["<PageUp>"] = "pageup", ["<PageDown>"] = "pagedown", ["<LeftMouse>"] = "mouse",
}
for letter in ("jkoruvwz"):gmatch(".") do
  PREEDIT_KEYS["<C-" .. letter .. ">"] = "c-" .. letter
end

local api = vim.api
local namespace = api.nvim_create_namespace("predictor")
local group = api.nvim_create_augroup("predictor", {})

local client_id
local mode = "auto"
local update, drawn -- the server's last answer, and the one on the screen
local bar = {} -- the floating window that shows the candidates, and its buffer
local shadowed = {} -- by buffer and key: the buffer's own mappings, which ours have replaced
local is_passing = false -- whether one of the user's mappings is running
local ours = 0 -- characters beyond ASCII that we have fed to Neovim, and that it has yet to insert

local function client()
  local function running()
    local found = client_id and vim.lsp.get_client_by_id(client_id)
    return found and not found:is_stopped() and found or nil
  end
  vim.wait(PATIENCE_MS, function() return not running() or running().initialized end, 1)
  return running() and running().initialized and running() or nil
end

local function wanted()
  return vim.bo.buftype == "" and vim.list_contains(filetypes, vim.bo.filetype)
end

-- Drawing ----------------------------------------------------------------------------------------

--- Shows entries side by side under the cursor, with one highlighted.
local function open_bar(entries, highlighted)
  local line = " " .. table.concat(entries, "  ") .. " "
  local to = #table.concat(entries, "  ", 1, highlighted) + 2
  local width = api.nvim_strwidth(line)
  local height = math.ceil(width / (vim.o.columns - 1)) -- a wrapped hanzi may leave a cell empty
  if not (bar.buffer and api.nvim_buf_is_valid(bar.buffer)) then
    bar.buffer = api.nvim_create_buf(false, true)
  end
  api.nvim_buf_set_lines(bar.buffer, 0, -1, false, { line })
  local look = { id = 1, end_col = to, hl_group = "PmenuSel" }
  api.nvim_buf_set_extmark(bar.buffer, namespace, 0, to - #entries[highlighted] - 2, look)
  local fits_below = vim.fn.winline() + height <= api.nvim_win_get_height(0)
  bar.window = api.nvim_open_win(bar.buffer, false, {
    relative = "cursor",
    row = fits_below and 1 or -height,
    col = -1,
    width = math.min(width, vim.o.columns),
    height = height,
    style = "minimal",
    border = "none",
    focusable = false,
    noautocmd = true,
  })
  vim.wo[bar.window].winhighlight = "NormalFloat:Pmenu"
  vim.wo[bar.window].wrap = true
end

--- Runs when no key is waiting, so the text is in place and a burst is drawn once.
local function draw()
  is_passing = false -- an error in a mapping drops the keys after it
  local place = vim.b.changedtick .. " " .. vim.fn.line(".") .. " " .. vim.fn.col(".")
  if update and drawn == update and update.place ~= place and update.preedit == "" then
    update = nil -- a key that we do not map has changed the text or moved the cursor
  elseif drawn == update then
    return
  end
  drawn = update
  if bar.window and api.nvim_win_is_valid(bar.window) then
    api.nvim_win_close(bar.window, true)
  end
  api.nvim_buf_clear_namespace(0, namespace, 0, -1)
  if not update then
    return
  end
  update.place = place
  local preedit, at = update.preedit, update.preeditCursor
  local inline = {}
  for index, character in ipairs(vim.fn.split(preedit, "\\zs")) do
    inline[index] = { character, { "Underlined" } }
  end
  for _, mark in ipairs(update.marks) do
    for index = mark.start + 1, mark["end"] do
      table.insert(inline[index][2], LOOKS[mark.kind])
    end
  end
  if at < #inline and #update.marks == 0 then
    table.insert(inline, at + 1, { "|", "Underlined" })
  end
  inline = preedit ~= "" and inline or { { update.ghost, "ComplHint" } }
  local look = { virt_text = inline, virt_text_pos = "inline" }
  api.nvim_buf_set_extmark(0, namespace, vim.fn.line(".") - 1, vim.fn.col(".") - 1, look)
  local entries = {}
  for digit, text in ipairs(update.candidates) do
    entries[digit] = (preedit ~= "" and update.labels[digit] .. " " or "") .. text
  end
  if update.notice ~= "" then -- in insert mode, "-- INSERT --" would hide a message
    entries[#entries + 1] = update.notice
  end
  if #entries > 0 then
    open_bar(entries, update.highlight + 1)
  end
end

-- Forwarding keys --------------------------------------------------------------------------------

local map

--- Waits for the answer, so that typing ahead of the screen gives the same text.
local function send(name)
  local server, was_composing = client(), update ~= nil and update.preedit ~= ""
  local params = server and vim.lsp.util.make_position_params(0, server.offset_encoding) or {}
  params.key, params.more = name, vim.fn.getchar(1) ~= 0
  local reply = server and server:request_sync("predictor/key", params, PATIENCE_MS, 0) or {}
  if reply.err then
    vim.notify_once("predictor: " .. reply.err.message, vim.log.levels.WARN)
  end
  update = reply.result
  if (update ~= nil and update.preedit ~= "") ~= was_composing then
    map(PREEDIT_KEYS, not was_composing)
  end
  mode = update and update.mode or mode
  return update or UNHANDLED
end

--- The user's own mapping of a key, such as one that pairs brackets, under a name that we can feed.
local function own_mapping(key)
  local found = vim.tbl_get(shadowed, api.nvim_get_current_buf(), key)
    or vim.iter(api.nvim_get_keymap("i")):find(function(each)
      return vim.keycode(each.lhs) == vim.keycode(key)
    end)
  if found then
    local copy = vim.tbl_extend("force", found, { lhs = OWN, lhsraw = vim.keycode(OWN), buffer = 1 })
    copy.lhsrawalt = nil
    vim.fn.mapset("i", false, copy)
    return vim.keycode(OWN)
  end
end

--- Edits go in as keys, ahead of any that wait, so that undo and `.` treat them as typed.
local function on_key(key, name)
  local is_ours = wanted() and vim.fn.pumvisible() == 0 and not is_passing
  local answer = is_ours and send(name) or UNHANDLED
  local own = not answer.handled and not is_passing and own_mapping(key)
  if own then
    is_passing = true -- until that mapping has run, since it may give this key again
    api.nvim_feedkeys(own .. vim.keycode(PASSED), "im", false)
  elseif not answer.handled then
    local ends_word = name == "enter" or name:find("^[%p ]$")
    local abbreviate = ends_word and "<C-]>" or "" -- a mapped key does not do that by itself
    api.nvim_feedkeys(vim.keycode(abbreviate .. key), "in", false)
  end
  ours = ours + select(2, answer.commit:gsub("[\194-\244]", ""))
  local literal = answer.commit:gsub("[\1-\9\11-\31\127]", "\22%0")
  api.nvim_feedkeys(("\b"):rep(answer.erase) .. literal, "in", true)
end

vim.keymap.set({ "", "!", "t" }, PASSED, function()
  is_passing = false
  return ""
end, { expr = true })

--- Only a preedit's keys are `nowait`, so that mappings of several keys, such as jk, still work.
function map(keys, on)
  local buffer = api.nvim_get_current_buf()
  shadowed[buffer] = shadowed[buffer] or {}
  for key, name in pairs(keys) do
    local old = vim.fn.maparg(key, "i", false, true)
    if old.buffer == 1 and old.desc ~= "predictor" then
      shadowed[buffer][key] = old
    end
    if on then
      local options = { buffer = 0, nowait = keys == PREEDIT_KEYS, desc = "predictor" }
      vim.keymap.set("i", key, function() on_key(key, name) end, options)
    elseif shadowed[buffer][key] then
      vim.fn.mapset("i", false, shadowed[buffer][key])
    else
      pcall(vim.keymap.del, "i", key, { buffer = 0 })
    end
  end
end

--- Forwards the characters beyond ASCII, which are too many to map.
local function on_character()
  if #vim.v.char > 1 and ours > 0 then
    ours = ours - 1
  elseif #vim.v.char > 1 and wanted() then
    local character = vim.v.char
    local answer = send(character)
    vim.v.char = answer.handled and answer.commit or character
  end
end

local function on_leave()
  local letters = update and send(nil).commit or ""
  if letters ~= "" then
    api.nvim_put({ letters }, "c", false, true)
  end
  update, ours = nil, 0
  draw()
end

-- Setting up -------------------------------------------------------------------------------------

local function attach()
  local buffer, name = api.nvim_get_current_buf(), api.nvim_buf_get_name(0)
  local attached = client_id and vim.lsp.buf_is_attached(buffer, client_id)
  local known_as = name .. "\n" .. vim.bo.filetype
  if not wanted() or (attached and name ~= "" and known_as == vim.b.predictor_name) then
    return
  elseif attached and client() then
    -- Neovim does not tell a server of a first name or a new file type, nor unnamed buffers apart.
    vim.lsp.buf_detach_client(buffer, client_id)
  end
  vim.b.predictor_name = known_as
  client_id = vim.lsp.start({
    name = "predictor",
    cmd = command,
    init_options = { mode = mode, everywhere = vim.g.predictor_everywhere == true },
    on_attach = function(server)
      for _, key in ipairs(server.server_capabilities.experimental.predictorKeys) do
        vim.api.nvim_buf_call(buffer, function() map({ ["<" .. key .. ">"] = key }, true) end)
      end
    end,
    flags = { debounce_text_changes = 0 }, -- a held-back edit could go out under a new name
  }, { bufnr = buffer })
  map(KEYS, true)
  api.nvim_clear_autocmds({ group = group, buffer = buffer })
  local function on(events, callback)
    api.nvim_create_autocmd(events, { group = group, buffer = buffer, callback = callback })
  end
  on("InsertCharPre", on_character)
  on("SafeState", draw)
  on({ "InsertLeavePre", "BufLeave" }, on_leave)
end

api.nvim_create_user_command("Predictor", function(call)
  if not vim.list_contains(MODES, call.args) then
    return vim.notify("predictor: choose from " .. table.concat(MODES, ", "), vim.log.levels.ERROR)
  end
  mode = call.args
  if client() then
    client():request("workspace/executeCommand", { command = "predictor.mode", arguments = { mode } })
  end
end, { nargs = 1, complete = function() return MODES end })

api.nvim_create_autocmd({ "VimEnter", "FileType", "InsertEnter", "BufFilePost", "BufWritePost" }, {
  group = group,
  callback = attach,
})

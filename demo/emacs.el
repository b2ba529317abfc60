;;; emacs.el --- An input method on `predictor lsp', through Eglot  -*- lexical-binding: t -*-

;;; Commentary:

;; Try it with `emacs -l demo/emacs.el notes.txt', then M-x predictor-mode.
;; Eglot starts the server and keeps it told of edits.  This file only forwards keys and draws;
;; docs/editors.md has the rest.

;;; Code:

(require 'eglot)

(defvar predictor-command '("predictor" "lsp")
  "The language server's command line.")

(defconst predictor--names
  '(("RET" . "enter") ("DEL" . "backspace") ("TAB" . "tab") ("<backtab>" . "s-tab")
    ("C-g" . "escape") ("<deletechar>" . "delete") ("C-d" . "delete") ("C-/" . "c-z")
    ("<prior>" . "pageup") ("<next>" . "pagedown")
    ("C-t" . "other") ("C-SPC" . "other"))  ; these two keep their usual work
  "The server's names for keys, where they are not Emacs's in lower case.")

(defvar-local predictor--overlay nil
  "The preedit or ghost text.")

(defvar-local predictor--update nil
  "The server's answer to the command that is running.")

(defun predictor--request (method params)
  "Send METHOD with PARAMS, after any edits that Eglot is holding back."
  (eglot--signal-textDocument/didChange)
  (jsonrpc-request (eglot-current-server) method params))

(defun predictor--key-name ()
  (let ((key (key-description (this-single-command-keys))))
    (cond ((or overriding-terminal-local-map prefix-arg buffer-read-only) "other")
          ((string-match-p "self-insert" (format "%s" this-command)) (string last-command-event))
          ((cdr (assoc key predictor--names)))
          ((length< key 2) "other")
          (t (downcase (replace-regexp-in-string "[<>]" "" key))))))

(defun predictor--forward ()
  "Send the command's key, make the edit, and cancel the command if that was all."
  (when predictor--overlay (delete-overlay predictor--overlay))
  (when (eglot-current-server)
    (setq predictor--update
          (predictor--request :predictor/key
                              `(,@(eglot--TextDocumentPositionParams) :key ,(predictor--key-name)
                                :more ,(if (input-pending-p) t :json-false))))
    (cl-destructuring-bind (&key handled erase commit &allow-other-keys) predictor--update
      (unless (zerop erase) (delete-char (- erase)))
      (unless (equal commit "") (insert commit))
      (when (eq handled t) (setq this-command #'ignore)))))

(defun predictor--draw ()
  (when predictor--update
    (cl-destructuring-bind (&key preedit preeditCursor marks ghost candidates labels highlight
                                 notice &allow-other-keys)
        predictor--update
      (let ((inline (concat (propertize preedit 'face 'underline) (propertize ghost 'face 'shadow)))
            (entries (seq-map-indexed
                      (lambda (text index)
                        (propertize (if (equal preedit "") text (concat (elt labels index) " " text))
                                    'face (and (= index highlight) 'highlight)))
                      candidates))
            (message-log-max nil))
        (seq-doseq (mark marks)
          (add-face-text-property (plist-get mark :start) (plist-get mark :end)
                                  (if (equal (plist-get mark :kind) "focus") 'highlight 'warning)
                                  nil inline))
        (when (< preeditCursor (length inline))
          (put-text-property preeditCursor (1+ preeditCursor) 'cursor t inline))
        (setq predictor--overlay (make-overlay (point) (point)) predictor--update nil)
        (overlay-put predictor--overlay 'after-string inline)
        (when entries (message "%s  %s" (string-join entries "  ") notice))))))

(defun predictor-switch ()
  "Go on to the next mode: automatic, Chinese or English."
  (interactive)
  (message "predictor: %s"
           (predictor--request :workspace/executeCommand '(:command "predictor.mode"))))

(define-minor-mode predictor-mode
  "Type pinyin and complete words in this buffer, which must visit a file."
  :lighter " 拼"
  :keymap `((,(kbd "C-\\") . predictor-switch))
  (pcase-dolist (`(,hook . ,function) '((pre-command-hook . predictor--forward)
                                        (post-command-hook . predictor--draw)))
    (if predictor-mode (add-hook hook function nil t) (remove-hook hook function t)))
  (when (and predictor-mode (not (eglot-current-server)))
    (setq-local eglot-server-programs `((,major-mode . ,predictor-command)))
    (let ((eglot-sync-connect t)          ; or the first keys would find no server
          (eglot-events-buffer-size 0))   ; that buffer would log all that is typed
      (apply #'eglot (eglot--guess-contact)))))

;;; emacs.el ends here

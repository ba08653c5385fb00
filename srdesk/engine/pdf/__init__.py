"""Reading and drawing PDFs, in a child process that a bad file can crash without harm."""

from srdesk.engine.pdf.document import Pdf, page_texts

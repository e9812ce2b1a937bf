/** A one-line password field turns the line breaks of a pasted key into spaces. */
export function restorePem(text: string): string {
	if (text.trim().includes('\n')) return text;
	return text
		.replaceAll('\\n', ' ')
		.replace(/(-----BEGIN [^-]+-----)(.*?)(-----END [^-]+-----)\s*/g, (_, begin, body, end) => {
			const [, headers = '', base64] = /^\s*(Proc-Type: \S+ DEK-Info: \S+)?(.*)$/.exec(body)!;
			const head = headers ? [headers.replace(' DEK', '\nDEK'), ''] : [];
			return [begin, ...head, ...base64.trim().split(/\s+/), end, ''].join('\n');
		});
}

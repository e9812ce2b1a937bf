import { useServer } from '../support/servers';
import { storeContract } from '../support/storeContract';

describe.each(['vsftpd', 'vsftpd-explicit', 'vsftpd-implicit', 'pyftpdlib', 'openssh'])(
	'%s',
	(kind) => {
		const server = useServer(kind);
		// pyftpdlib shows what a link leads to, and not the link.
		storeContract(() => server, {
			showsLinks: kind !== 'pyftpdlib',
			oddNames: ['quo"te', ...(kind === 'openssh' ? [' lead', 'line\nbreak'] : [])],
		});
	},
);

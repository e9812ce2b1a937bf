const ES_MODULES = 'fast-check|iconv-lite|pure-rand';

const shared = {
	testEnvironment: 'node',
	// Without an experimental flag, Jest loads ES modules only once they are compiled to CommonJS.
	transform: {
		[`(\\.ts|(${ES_MODULES})/.*\\.js)$`]: [
			'ts-jest',
			{
				diagnostics: false,
				tsconfig: { module: 'commonjs', target: 'es2025', allowJs: true, isolatedModules: true },
			},
		],
	},
	transformIgnorePatterns: [`/node_modules/(?!(${ES_MODULES})/)`],
	modulePathIgnorePatterns: ['<rootDir>/dist', '<rootDir>/build'],
};

/** They compare with GnuPG, Info-ZIP, 7-Zip, GnuCOBOL and glibc's iconv, which `npm test` must not need. */
const WITH_OTHER_PROGRAMS = [
	'test/lib/layers/{layers,pgp,zip}.test.ts',
	'test/lib/formats/charset.test.ts',
	'test/lib/formats/copybook/gnucobol.test.ts',
].map((pattern) => `**/${pattern}`);

module.exports = {
	testTimeout: 600_000,
	maxConcurrency: 8,
	projects: [
		{
			...shared,
			displayName: 'unit',
			testMatch: [
				'<rootDir>/test/{lib,nodes}/**/*.test.ts',
				...WITH_OTHER_PROGRAMS.map((pattern) => `!${pattern}`),
			],
		},
		{
			...shared,
			displayName: 'servers',
			testMatch: ['<rootDir>/test/servers/*.test.ts', ...WITH_OTHER_PROGRAMS],
		},
		{
			...shared,
			displayName: 'e2e',
			testMatch: ['<rootDir>/test/e2e/*.test.ts'],
			globalSetup: '<rootDir>/test/e2e/globalSetup.ts',
		},
	],
};

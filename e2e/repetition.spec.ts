import { expect, test } from './fixtures.ts';

test('wishes typed in three chats are proposed with their places, and Accept all keeps them', async ({
  app,
  provider,
}) => {
  const wishes = 'Ask your questions before you start. Keep the answer short. Run the tests.';
  app.saveSettings({ memory: true });
  const page = await app.start();
  const openReview = async () => {
    await app.button('Memories').click();
    await page.getByRole('tab', { name: 'Review' }).click();
  };

  await test.step('the third chat proposes the two wishes, and not the chore', async () => {
    await app.say(`Add a footer. ${wishes}`);
    for (const task of ['Paginate the orders', 'Translate the cart']) {
      await app.newChat();
      await app.say(`${task}. ${wishes}`);
    }
    await expect(app.receipts.last()).toContainText(/Needs your approval.*Ask your questions.*answer short/s);
    expect(provider.chat.last().system).not.toContain('Ask your questions');
  });

  await test.step('each place leads to its chat', async () => {
    await openReview();
    await expect(app.button('Accept')).toHaveCount(2);
    const proposal = page.getByRole('listitem').filter({ hasText: 'Ask your questions before you start' });
    const places = proposal.getByRole('button', { name: /\d:\d\d/ });
    await expect(places).toHaveCount(3);
    await places.first().click();
    await expect(page.getByRole('article').filter({ hasText: 'Add a footer' }).first()).toBeVisible();
  });

  await test.step('Accept all empties Review, and the next chat has both', async () => {
    await openReview();
    await app.button('Accept all').click();
    await expect(page.getByText('Accepted 2.')).toBeVisible();
    await expect(page.getByText('Nothing to review')).toBeVisible();
    await app.newChat();
    await app.say('Add a search box');
    expect(provider.chat.last().system).toContain('Ask your questions before you start');
    expect(provider.chat.last().system).toContain('Keep the answer short');
  });
});
